package foreign

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

func (c *Code) unsetVariables(i int) (problems Problems) {
	var outputs []string
	for _, earlier := range c.Roots[:i] {
		for _, output := range earlier.Root.Folder.Blocks("output", 1) {
			outputs = append(outputs, output.Labels[0])
		}
	}
	variables := c.Roots[i].Variables()
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if _, given := c.given[name]; variables[name].Value == cty.NilVal && !given && !slices.Contains(outputs, name) {
			problems = append(problems, Problem{
				Address: "var." + name, Location: rootmodule.Location{Place: variables[name].Place}, Cause: "it has no value",
				Remedy: fmt.Sprintf("pass --var %s=VALUE or --var-file FILE, or name a folder first that has an output %[1]s; TF_VAR_%[1]s is not read", name),
			})
		}
	}
	return problems
}

// variableFlags also notes which variables an earlier folder sets.
func (c *Code) variableFlags(root *Root, earlier outputs) ([]string, error) {
	variables, values := root.Variables(), map[string]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		values[name] = earlier[name].Value
		if _, given := c.given[name]; variables[name].Required && !given {
			root.Replaced = append(root.Replaced, fmt.Sprintf("%s: variable %s, by an earlier folder's output", variables[name].Place, name))
		}
	}
	return c.request.Flags(root.Copy, values, root.workDir)
}
