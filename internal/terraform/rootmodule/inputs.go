package rootmodule

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// Inputs are the variables on a command line, which serve several root modules at once.
type Inputs struct {
	// Vars are NAME=VALUE. They win over VarFiles.
	Vars, VarFiles []string
}

// Read returns the values, or says which input is malformed or is for none of the root modules.
func (in Inputs) Read(copies []*Copy) (Values, error) {
	values := Values{}
	for _, file := range in.VarFiles {
		if info, err := os.Stat(file); err != nil || info.IsDir() {
			return nil, fmt.Errorf("--var-file %s is not a file; give its path from the working directory", file)
		}
		more, err := readValues(file)
		if err != nil {
			return nil, fmt.Errorf("--var-file: %w", err)
		}
		maps.Copy(values, more)
	}
	for _, setting := range in.Vars {
		name, value, wellFormed := strings.Cut(setting, "=")
		if !wellFormed {
			return nil, fmt.Errorf("--var %s has no value; write --var %[1]s=VALUE", setting)
		}
		if !slices.ContainsFunc(copies, func(c *Copy) bool { _, declared := c.Variables()[name]; return declared }) {
			return nil, fmt.Errorf("--var %s names no variable of the code; correct or remove it", name)
		}
		values[name] = cty.StringVal(value)
	}
	return values, nil
}

// Flags returns the engine's flags for one root module, without the variables of others, which it would refuse.
// A variable with no default takes the earlier output of its name, by a file in scratch, unless an input sets it.
func (in Inputs) Flags(c *Copy, earlier map[string]json.RawMessage, scratch string) ([]string, error) {
	variables, passedOn := c.Variables(), maps.Clone(earlier)
	maps.DeleteFunc(passedOn, func(name string, _ json.RawMessage) bool { return !variables[name].Required })
	var flags []string // of which the later win, and all win over the module's own tfvars files
	if len(passedOn) > 0 {
		file := filepath.Join(scratch, "earlier.tfvars.json")
		text, _ := json.Marshal(passedOn) // it was read as JSON
		if err := os.WriteFile(file, text, 0o600); err != nil {
			return nil, err
		}
		flags = append(flags, "-var-file="+file)
	}
	for _, file := range in.VarFiles {
		absolute, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-var-file="+absolute)
	}
	for _, setting := range in.Vars {
		name, _, _ := strings.Cut(setting, "=")
		if _, declared := variables[name]; declared {
			flags = append(flags, "-var="+setting)
		}
	}
	return flags, nil
}
