package rootmodule

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Values holds the values of variables by name.
type Values map[string]cty.Value

// readValues reads a file of variables, in HCL or JSON.
func readValues(path string) (Values, error) {
	f, err := readFile(path, path)
	if err != nil {
		return nil, err
	}
	return f.top.values(), nil
}

func (b *Block) values() Values {
	values := Values{}
	for _, m := range b.members {
		if m.value != nil {
			values[m.name], _ = m.value.Value(nil) // a fault is the engine's to report, and leaves the value unknown
		}
	}
	return values
}

// Variable is an input of the root module.
type Variable struct {
	Place Place
	// Required says that it has no default.
	Required bool
	// Value is its default, or that in a file which the engine loads unasked. It is cty.NilVal if there is neither.
	Value cty.Value
}

// Variables returns those that the root module declares, by name.
func (c *Copy) Variables() map[string]Variable {
	loaded := Values{}
	names := []string{"terraform.tfvars", "terraform.tfvars.json"}
	entries, _ := os.ReadDir(c.Dir()) // it has just been written
	for _, entry := range entries {
		if strings.HasSuffix(strings.TrimSuffix(entry.Name(), ".json"), ".auto.tfvars") {
			names = append(names, entry.Name())
		}
	}
	for _, name := range names {
		values, _ := readValues(filepath.Join(c.Dir(), name)) // a missing one has none, and a fault is the engine's to report
		maps.Copy(loaded, values)
	}
	variables := map[string]Variable{}
	for _, block := range c.Root.Folder.Blocks("variable", 1) {
		name := block.Labels[0]
		variable, overrides := variables[name]
		if !overrides {
			variable = Variable{Place: block.Place, Required: true}
		}
		if value, hasDefault := block.values()["default"]; hasDefault {
			variable.Value, variable.Required = value, false
		}
		if value, isLoaded := loaded[name]; isLoaded {
			variable.Value = value
		}
		variables[name] = variable
	}
	return variables
}

// Scope returns the root module's variables and those of its locals that plainly follow from them. It serves
// to read a provider's settings before the engine can run, and leaves all else to the engine.
func (c *Copy) Scope(given Values, workspace string) *hcl.EvalContext {
	variables, locals := Values{}, Values{}
	for name, variable := range c.Variables() {
		if variable.Value != cty.NilVal {
			variables[name] = variable.Value
		}
	}
	maps.Copy(variables, given)
	here := cty.StringVal(".")
	scope := &hcl.EvalContext{
		Variables: map[string]cty.Value{
			"var":       cty.ObjectVal(variables),
			"path":      cty.ObjectVal(Values{"module": here, "root": here, "cwd": cty.StringVal(c.Original)}),
			"terraform": cty.ObjectVal(Values{"workspace": cty.StringVal(workspace)}),
		},
		Functions: map[string]function.Function{"format": stdlib.FormatFunc, "join": stdlib.JoinFunc, "lookup": stdlib.LookupFunc, "lower": stdlib.LowerFunc},
	}
	for known := -1; known < len(locals); {
		known, scope.Variables["local"] = len(locals), cty.ObjectVal(locals)
		for _, block := range c.Root.Folder.Blocks("locals", 0) {
			for _, m := range block.members {
				if m.value == nil {
					continue
				}
				if value, problems := m.value.Value(scope); !problems.HasErrors() {
					locals[m.name] = value
				}
			}
		}
	}
	return scope
}
