package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
)

// Attribute is one value that changes. From and To are JSON, or a remark in brackets.
type Attribute struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
}

const (
	hidden     = "(not shown)"
	unknown    = "(known after the apply)"
	unset      = "(none)"
	longestOne = 100
)

func (a Attribute) String() string {
	if a.From == a.To {
		return a.Name + " changes " + a.From
	}
	return a.Name + ": " + a.From + " -> " + a.To
}

// secretive names what may hold a password whether or not the provider says so.
var secretive = []string{"values", "metadata.values", "metadata.notes", "set", "user_data", "configuration_values", "content", "content_base64", "data"}

// changedAttributes leaves out what the provider computes anew, unless the configuration is the cause.
func changedAttributes(resource *tfjson.ResourceChange) (changed []Attribute) {
	change := resource.Change
	if change.Before == nil || change.After == nil || change.Actions.NoOp() {
		return nil
	}
	before, after, unknowns := flatten(change.Before), flatten(change.After), marked(change.AfterUnknown)
	sensitive := slices.Concat(marked(change.BeforeSensitive), marked(change.AfterSensitive), secretive)
	for _, name := range differing(before, after) {
		attribute := Attribute{Name: name, From: shown(before[name]), To: shown(after[name])}
		switch {
		case within(name, unknowns):
			if !strings.Contains(name, "launch_template") || !strings.HasSuffix(name, ".version") {
				continue
			}
			attribute.To = unknown
		case within(name, sensitive):
			attribute.From, attribute.To = hidden, hidden
		}
		changed = append(changed, attribute)
	}
	return changed
}

func shown(value string) string {
	switch {
	case value == "":
		return unset
	case len(value) > longestOne:
		return fmt.Sprintf("(%d bytes)", len(value))
	default:
		return value
	}
}

func within(name string, parents []string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool {
		return parent == "" || name == parent || strings.HasPrefix(name, parent+".") || strings.HasPrefix(parent, name+".")
	})
}

// flatten gives each value that is set, in JSON, by its path. A list of plain values is one value, and a lone block has no index.
func flatten(tree any) map[string]string {
	flat := map[string]string{}
	walk("", tree, func(name string, value any) {
		if text, _ := json.Marshal(value); !slices.Contains([]string{"null", `""`, "[]"}, string(text)) { // it came from JSON
			flat[name] = string(text)
		}
	})
	return flat
}

// marked lists the paths that a tree of truths marks.
func marked(tree any) (names []string) {
	walk("", tree, func(name string, value any) {
		if items, _ := value.([]any); value == true || slices.Contains(items, any(true)) {
			names = append(names, name)
		}
	})
	return names
}

func walk(name string, tree any, visit func(string, any)) {
	below := func(key string) string { return strings.TrimPrefix(name+"."+key, ".") }
	switch tree := tree.(type) {
	case map[string]any:
		for key, value := range tree {
			walk(below(key), value, visit)
		}
	case []any:
		switch blocks := slices.ContainsFunc(tree, func(item any) bool { _, isBlock := item.(map[string]any); return isBlock }); {
		case !blocks:
			visit(name, tree)
		case len(tree) == 1:
			walk(name, tree[0], visit)
		default:
			for i, item := range tree {
				walk(below(fmt.Sprint(i)), item, visit)
			}
		}
	default:
		visit(name, tree)
	}
}
