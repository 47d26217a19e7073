package evaluate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

func declares(code *rootmodule.Copy, assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	return slices.ContainsFunc(code.Root.Folder.Blocks("variable", 1), func(variable *rootmodule.Block) bool { return variable.Labels[0] == name })
}

func checkDeclared(assignments []string, copies []*rootmodule.Copy) error {
	for _, assignment := range assignments {
		name, _, hasValue := strings.Cut(assignment, "=")
		if !hasValue {
			return fmt.Errorf("--var %s has no value; write it like --var %[1]s=VALUE", name)
		}
		if !slices.ContainsFunc(copies, func(code *rootmodule.Copy) bool { return declares(code, assignment) }) {
			return fmt.Errorf("--var %s names no variable of the code; correct or remove it", name)
		}
	}
	return nil
}

// variableFlags leaves out the variables of other root modules, which the engine would refuse.
// One that has no value takes an earlier root module's output of its name, as in a rehearsal.
func (s *session) variableFlags(code *rootmodule.Copy, scratch string) ([]string, error) {
	passedOn, earlier := map[string]json.RawMessage{}, filepath.Join(scratch, "earlier.tfvars.json")
	for name, variable := range code.Variables() {
		if outputs := s.outputs[name]; variable.Required && len(outputs) > 0 {
			passedOn[name] = outputs[len(outputs)-1].Value
		}
	}
	content, _ := json.Marshal(passedOn) // it came from JSON
	if err := os.WriteFile(earlier, content, 0o600); err != nil {
		return nil, err
	}
	flags := []string{"-var-file=" + earlier}
	for _, file := range s.VariableFiles {
		path, err := filepath.Abs(file)
		if _, statErr := os.Stat(path); err != nil || statErr != nil {
			return nil, fmt.Errorf("--var-file %s is not a file; give its path from the working directory", file)
		}
		flags = append(flags, "-var-file="+path)
	}
	for _, assignment := range s.Variables {
		if declares(code, assignment) {
			flags = append(flags, "-var="+assignment)
		}
	}
	return flags, nil
}
