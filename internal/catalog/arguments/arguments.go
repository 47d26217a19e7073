// Package arguments knows the arguments that the pinned providers give the types of resource that Drydock makes.
package arguments

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/suggest"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// The kinds of argument in the table.
const (
	Text     = "text"
	Number   = "number"
	Bool     = "bool"
	List     = "list"
	Map      = "map"
	Block    = "block"
	Computed = "computed"
	Dynamic  = "dynamic"
)

//go:embed arguments.txt
var table string

// argument is one of a resource or of a block, or the resource itself.
type argument struct {
	kind   string
	nested map[string]*argument
}

// The table has a name and a kind on each line, indented by one space for each level.
var resources = sync.OnceValue(func() map[string]*argument {
	open := []*argument{{nested: map[string]*argument{}}}
	for line := range strings.Lines(table) {
		if words := strings.Fields(line); len(words) == 2 && words[0] != "#" {
			depth := len(line) - len(strings.TrimLeft(line, " "))
			open = append(open[:depth+1], &argument{words[1], map[string]*argument{}})
			open[depth].nested[words[0]] = open[depth+1]
		}
	}
	return open[0].nested
})

// Knows reports whether the table has a type.
func Knows(resourceType string) bool { return resources()[resourceType] != nil }

// Check reports the arguments, in encoding/json's types, that the provider lacks or takes in another form. It passes a type that it does not know.
func Check(resourceType string, given map[string]any) (faults fault.List) {
	if resource := resources()[resourceType]; resource != nil {
		resource.checkBlock(&faults, nil, resourceType, given)
	}
	return faults
}

func (a *argument) checkBlock(faults *fault.List, path fault.Path, owner string, given map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		at := append(slices.Clip(path), name)
		switch nested := a.nested[name]; {
		case nested == nil:
			faults.Add(at, name, "is not an argument of "+owner, a.remedyFor(name))
		case nested.kind == Computed:
			faults.Add(at, name, "is an attribute that the provider computes", "remove it")
		case given[name] != nil:
			nested.checkValue(faults, at, name, given[name])
		}
	}
}

func (a *argument) remedyFor(name string) string {
	names := slices.Sorted(maps.Keys(a.nested))
	names = slices.DeleteFunc(names, func(known string) bool { return a.nested[known].kind == Computed })
	if closest, near := suggest.Closest(name, names); near {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	if i := slices.IndexFunc(names, func(known string) bool { return a.nested[known].nested[name] != nil }); i >= 0 {
		return "move it under " + names[i]
	}
	return "use one of " + strings.Join(names, ", ")
}

func (a *argument) checkValue(faults *fault.List, path fault.Path, name string, value any) {
	entries, isMap := value.(map[string]any)
	items, isList := value.([]any)
	text := fmt.Sprint(value)
	_, notNumber := strconv.ParseFloat(text, 64)
	refuse := func(wanted string) {
		if isMap || isList {
			text = ""
		}
		faults.Add(path, text, "is not "+wanted+", which the provider takes here", "write "+wanted)
	}
	switch {
	case !isMap && !isList && tftext.IsToken(text):
	case a.kind == Block && isMap:
		a.checkBlock(faults, path, name, entries)
	case a.kind == Block && isList:
		for i, item := range items {
			a.checkValue(faults, append(slices.Clip(path), fault.Index(i)), name, item)
		}
	case a.kind == Block:
		refuse("a map of arguments")
	case a.kind == Map && !isMap:
		refuse("a map")
	case a.kind == List && !isList:
		refuse("a list")
	case a.kind == Text && (isMap || isList):
		refuse("a single text")
	case a.kind == Number && notNumber != nil:
		refuse("a number")
	case a.kind == Bool && text != "true" && text != "false":
		refuse("true or false")
	}
}
