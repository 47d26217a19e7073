package yamlfile

import (
	"fmt"
	"slices"

	"github.com/drydock/drydock/fault"
)

// freeForm returns a value that has no schema, such as a chart's values.
func (r *reader) freeForm(n *node, path fault.Path) any {
	switch {
	case n.kind == null:
		return nil
	case n.kind == list:
		items := make([]any, len(n.items))
		for i, item := range n.items {
			items[i] = r.freeForm(item, append(path, fault.Index(i)))
		}
		return items
	case n.kind == mapping:
		return r.freeFormEntries(n, path)
	case !n.plain || n.faulty:
		return n.text
	case r.reading == asTerraform:
		return terraformScalar(n.text)
	case r.verbatim:
		return verbatimScalar(n.text)
	}
	return r.helmScalar(n, path)
}

func (r *reader) freeFormEntries(n *node, path fault.Path) map[string]any {
	entries := make(map[string]any, len(n.entries))
	for _, k := range n.keys {
		name, value, path := k.name, n.entries[k.name], append(slices.Clip(path), k.name)
		if !r.verbatim && r.reading != asTerraform {
			name, value = r.helmKey(k, path), r.helmEntry(k, value, path)
			n.entries[k.name] = value
		}
		if _, given := entries[name]; given {
			r.report(k.at, path, k.name, fmt.Sprintf("is read as the key %s, which is given already", name), quoteIt)
			continue
		}
		if name != k.name {
			r.warn(k.at, path, k.name, "is read as the key "+name+", as Helm would", quoteIt)
		}
		entries[name] = r.freeForm(value, path)
	}
	return entries
}
