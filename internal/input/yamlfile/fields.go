package yamlfile

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// fields holds a struct's fields by their keys. Each Index leads from the outermost struct.
type fields map[string]reflect.StructField

func fieldsOf(t reflect.Type) fields {
	found := fields{}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case options == "inline" && field.Type.Kind() == reflect.Struct && (field.Anonymous || field.IsExported()):
			for name, inner := range fieldsOf(field.Type) {
				// As in Go, a struct's own field hides an embedded one.
				if _, hidden := found[name]; !hidden {
					inner.Index = slices.Concat(field.Index, inner.Index)
					found[name] = inner
				}
			}
		case name != "" && name != "-" && field.IsExported():
			found[name] = field
		}
	}
	return found
}

func (f fields) keys() []string { return slices.Sorted(maps.Keys(f)) }

func (f fields) has(key string) bool {
	_, ok := f[key]
	return ok
}
