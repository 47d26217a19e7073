package yamlfile

import (
	"reflect"

	"github.com/drydock/drydock/fault"
)

const (
	writeKeys         = "write `key: value` lines indented under it, with a space after each colon"
	writeTopKeys      = "write `key: value` lines, with a space after each colon"
	notAConfiguration = "is not a configuration, which is a map of keys"
)

// section is a struct that is being decoded, kept to say where a stray key belongs.
type section struct {
	path   fault.Path
	fields fields
}

// decode fills target from n. outer is the nearest struct around it, if any.
func (r *reader) decode(n *node, target reflect.Value, path fault.Path, outer *section) {
	switch t := target.Type(); {
	case t.Kind() == reflect.Pointer:
		r.decodePointer(n, target, path, outer)
	case t.Kind() == reflect.Struct:
		r.decodeStruct(n, target, path, outer)
	case n.kind == null:
	case t.Kind() == reflect.Slice:
		r.decodeSlice(n, target, path, outer)
	case t.Kind() == reflect.Map && t.Elem().Kind() == reflect.Interface && n.kind == mapping:
		target.Set(reflect.ValueOf(r.freeFormEntries(n, path)).Convert(t))
	case t.Kind() == reflect.Map && t.Key().Kind() == reflect.String:
		r.decodeMap(n, target, path, outer)
	case t.Kind() == reflect.String:
		r.decodeString(n, target, path)
	case t.Kind() == reflect.Bool:
		r.decodeBool(n, target, path)
	case target.CanInt():
		r.decodeInt(n, target, path)
	default:
		r.reject(n, path, "cannot be read into the Go type "+t.String(), "remove it, and report this as a bug")
	}
}

func (r *reader) decodePointer(n *node, target reflect.Value, path fault.Path, outer *section) {
	isSection := target.Type().Elem().Kind() == reflect.Struct
	if on, isBool := boolean(n); (isSection && isBool && !on) || (!isSection && n.kind == null) {
		return
	}
	value := reflect.New(target.Type().Elem())
	r.decode(n, value.Elem(), path, outer)
	// A faulty section stays present, or what depends on it would be reported too.
	if isSection || !n.faulty {
		target.Set(value)
	}
}

func (r *reader) decodeStruct(n *node, target reflect.Value, path fault.Path, outer *section) {
	switch on, isBool := boolean(n); {
	case n.kind == mapping:
	case len(path) == 0:
		r.reject(n, path, notAConfiguration, writeTopKeys)
	case n.kind == null || on:
	case isBool && len(r.layers) > 1:
		r.reject(n, path, "cannot turn this off", "remove the key, or write "+resetTag+" to drop what the base says of it")
	case isBool:
		r.reject(n, path, "cannot turn this off", "remove the key instead")
	default:
		r.mismatch(n, path, "a section", writeKeys)
	}

	here := &section{path, fieldsOf(target.Type())}
	for _, k := range n.keys {
		if field, known := here.fields[k.name]; known {
			r.reading = field.Tag.Get("read")
			r.decode(n.entries[k.name], target.FieldByIndex(field.Index), append(path, k.name), here)
		} else {
			r.reportUnknown(n, k, here, outer)
		}
	}
}

func (r *reader) decodeSlice(n *node, target reflect.Value, path fault.Path, outer *section) {
	t := target.Type()
	if n.kind == scalar && isScalar(t.Elem()) {
		target.Set(reflect.MakeSlice(t, 1, 1))
		r.decode(n, target.Index(0), path, outer)
		return
	}
	if n.kind != list {
		r.mismatch(n, path, "a list", "write `[a, b]`, or one `- item` on each line")
		return
	}
	// A faulty item keeps its place, so that later ones keep their index.
	target.Set(reflect.MakeSlice(t, len(n.items), len(n.items)))
	for i, item := range n.items {
		if item.kind == null {
			r.reject(item, append(path, fault.Index(i)), "is empty", "give the item a value, or remove it")
		}
		r.decode(item, target.Index(i), append(path, fault.Index(i)), outer)
	}
}

func (r *reader) decodeMap(n *node, target reflect.Value, path fault.Path, outer *section) {
	if n.kind != mapping {
		r.mismatch(n, path, "a map", writeKeys+", and no dashes")
		return
	}
	t := target.Type()
	target.Set(reflect.MakeMapWithSize(t, len(n.keys)))
	for _, k := range n.keys {
		value := reflect.New(t.Elem()).Elem()
		r.decode(n.entries[k.name], value, append(path, k.name), outer)
		if value.Kind() != reflect.Pointer || !value.IsNil() {
			target.SetMapIndex(reflect.ValueOf(k.name).Convert(t.Key()), value)
		}
	}
}

func isScalar(t reflect.Type) bool {
	return t.Kind() == reflect.String || t.Kind() == reflect.Bool || reflect.Zero(t).CanInt()
}
