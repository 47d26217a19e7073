package yamlfile

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/suggest"
)

const resetTag = "!reset"

// overlay lays a file's value over that of the files before it, which may be nil. Maps merge, and all else replaces.
// The type is what the value will be read into, or nil for a key that is not known.
func (r *reader) overlay(base, over *node, t reflect.Type, path fault.Path) *node {
	if over.kind != mapping {
		return r.overlayValue(base, over, t, path)
	}
	merged := *over
	merged.keys, merged.entries = nil, map[string]*node{}
	if base != nil && base.kind == mapping {
		merged.keys, merged.entries, merged.dropped = base.keys, base.entries, base.dropped
		merged.faulty, merged.misspelt = base.faulty || over.faulty, slices.Concat(base.misspelt, over.misspelt)
	}
	for _, k := range over.keys {
		r.overlayEntry(&merged, k, over.entries[k.name], t, append(slices.Clip(path), k.name))
	}
	return &merged
}

func (r *reader) overlayEntry(merged *node, k key, value *node, parent reflect.Type, path fault.Path) {
	t := typeOfEntry(parent, k.name)
	if isFreeForm(t) && !r.verbatim {
		value = r.helmEntry(k, value, path)
	}
	below, inMap := merged.entries[k.name], parent != nil && pointee(parent).Kind() != reflect.Struct
	off := len(r.layers) > 1 && switchesOff(value, t, inMap || len(path) == 1)
	switch {
	case !value.reset && !off, t == nil && below == nil:
		merged.set(k, r.overlay(below, value, t, path))
	case below != nil:
		merged.remove(k.name)
		merged.dropped = append(merged.dropped, k.name)
	case inMap && !slices.Contains(merged.dropped, k.name):
		// A slip in the name would leave on what was meant to be off.
		remedy := "remove it, or name in `extends` the file that has it"
		if closest, near := suggest.Closest(k.name, merged.names()); near {
			remedy = fmt.Sprintf("did you mean %q?", closest)
		}
		r.report(k.at, path, k.name, "is in no file that this one extends, so there is nothing to take away", remedy)
	}
}

// overlayValue keeps the base under a key that only says "on".
func (r *reader) overlayValue(base, over *node, t reflect.Type, path fault.Path) *node {
	if base == nil || base.kind == null || t == nil || isFreeForm(t) {
		return over
	}
	on, _ := boolean(over)
	holdsKeys := pointee(t).Kind() == reflect.Struct || t.Kind() == reflect.Map
	switch {
	case holdsKeys && base.kind == mapping && (over.kind == null || on):
		return base
	case !holdsKeys && over.kind == null:
		r.reject(over, path, fmt.Sprintf("is empty, and has a value in %s on line %d", base.at.file, base.at.line),
			"give it a value, remove the key to keep that one, or write "+resetTag+" to get the default")
	}
	return over
}

// switchesOff reports whether `false` takes away a map, an entry of one, or a section at the top. A section that
// is off by default keeps its false, and one that is always there is not switched off by losing its keys.
func switchesOff(value *node, t reflect.Type, entryOrTop bool) bool {
	on, isBool := boolean(value)
	return isBool && !on && t != nil && (t.Kind() == reflect.Map || t.Kind() == reflect.Struct && entryOrTop)
}

func typeOfEntry(parent reflect.Type, name string) reflect.Type {
	switch {
	case parent == nil || isFreeForm(parent):
		return parent
	case parent.Kind() == reflect.Map:
		return parent.Elem()
	case pointee(parent).Kind() == reflect.Struct:
		return fieldsOf(pointee(parent))[name].Type
	}
	return nil
}

func isFreeForm(t reflect.Type) bool { return t != nil && t.Kind() == reflect.Interface }

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
