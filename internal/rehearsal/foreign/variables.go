package foreign

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// readVariables gives each root module those of the request's values that it declares.
func (c *Code) readVariables() error {
	values := rootmodule.Values{}
	for _, file := range c.request.VarFiles {
		more, err := rootmodule.ReadValues(file)
		if err != nil {
			return fmt.Errorf("--var-file: %w", err)
		}
		maps.Copy(values, more)
	}
	for _, setting := range c.request.Vars {
		name, value, wellFormed := strings.Cut(setting, "=")
		if !wellFormed {
			return fmt.Errorf("--var %s has no value; write --var %[1]s=VALUE", setting)
		}
		if !slices.ContainsFunc(c.Roots, func(root *Root) bool { _, declared := root.Variables()[name]; return declared }) {
			return fmt.Errorf("--var %s: no root module declares that variable; check its spelling", name)
		}
		values[name] = cty.StringVal(value)
	}
	for _, root := range c.Roots {
		root.given = rootmodule.Values{}
		for name := range root.Variables() {
			if value, given := values[name]; given {
				root.given[name] = value
			}
		}
	}
	return nil
}

func (c *Code) unsetVariables(i int) (problems Problems) {
	var outputs []string
	for _, earlier := range c.Roots[:i] {
		for _, output := range earlier.Root.Folder.Blocks("output", 1) {
			outputs = append(outputs, output.Labels[0])
		}
	}
	variables := c.Roots[i].Variables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if _, given := c.Roots[i].given[name]; variables[name].Value == cty.NilVal && !given && !slices.Contains(outputs, name) {
			problems = append(problems, Problem{
				Address: "var." + name, Location: rootmodule.Location{Place: variables[name].Place}, Cause: "it has no value",
				Remedy: fmt.Sprintf("pass --var %s=VALUE or --var-file FILE, or name a folder first that has an output %[1]s; TF_VAR_%[1]s is not read", name),
			})
		}
	}
	return problems
}

// variableFlags returns the engine's flags for a root module. Later flags win, and all win over its own tfvars files.
func (c *Code) variableFlags(root *Root, earlier outputs) ([]string, error) {
	variables, passedOn := root.Variables(), map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		if _, given := root.given[name]; variables[name].Required && !given {
			passedOn[name] = earlier[name].Value
			root.Replaced = append(root.Replaced, fmt.Sprintf("%s: variable %s, by an earlier folder's output", variables[name].Place, name))
		}
	}
	file := filepath.Join(root.workDir, "earlier.tfvars.json")
	text, _ := json.Marshal(passedOn) // it was read as JSON
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return nil, err
	}
	flags := []string{"-var-file=" + file}
	for _, file := range c.request.VarFiles {
		absolute, err := filepath.Abs(file)
		if err != nil {
			return nil, err
		}
		flags = append(flags, "-var-file="+absolute)
	}
	for _, setting := range c.request.Vars {
		name, _, _ := strings.Cut(setting, "=")
		if _, declared := variables[name]; declared {
			flags = append(flags, "-var="+setting)
		}
	}
	return flags, nil
}
