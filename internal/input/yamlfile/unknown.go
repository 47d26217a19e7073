package yamlfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/input/suggest"
)

// reportUnknown reports a key of n that the section here does not have.
func (r *reader) reportUnknown(n *node, k key, here, outer *section) {
	n.entries[k.name].faulty = true
	if len(r.faults) > maxFaults {
		return // No more are shown, and suggestions take time.
	}
	known := here.fields.keys()
	closest, near := suggest.Closest(strings.TrimSpace(k.name), known)
	if near && n.entries[closest] == nil && !slices.Contains(n.misspelt, closest) {
		n.misspelt = append(n.misspelt, closest)
	}

	var remedy string
	switch homes := strings.Join(homesOf(k.name, here, outer), " or "); {
	case near && homes != "":
		remedy = fmt.Sprintf("did you mean %q? If not, move it %s", closest, homes)
	case near:
		remedy = fmt.Sprintf("did you mean %q?", closest)
	case homes != "":
		remedy = "move it " + homes + ", and check its indentation"
	case len(known) == 0:
		remedy = "remove it, as this section has no keys"
	default:
		remedy = "remove it, or use one of " + strings.Join(known, ", ")
	}
	r.report(k.at, append(here.path, k.name), k.name, "is not a known key", remedy)
}

// homesOf lists the places one level up or down where the key is valid.
func homesOf(name string, here, outer *section) []string {
	var homes []string
	if outer != nil && outer.fields.has(name) {
		if len(outer.path) == 0 {
			homes = append(homes, "to the top level")
		} else {
			homes = append(homes, "up to "+outer.path.String())
		}
	}
	for _, child := range here.fields.keys() {
		t, place := here.fields[child].Type, append(slices.Clip(here.path), child).String()
		if t.Kind() == reflect.Map {
			t, place = t.Elem(), place+".<name>"
		}
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if t.Kind() == reflect.Struct && fieldsOf(t).has(name) {
			homes = append(homes, "under "+place)
		}
	}
	return homes
}
