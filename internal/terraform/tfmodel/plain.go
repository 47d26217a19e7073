package tfmodel

import (
	"slices"
	"strconv"
	"strings"
)

// Unknown stands, in a plain value, for a text that an apply completes.
type Unknown struct{}

// Plain returns the value in the types of encoding/json, with Unknown for what is not known.
func (v Value) Plain() any {
	switch v.kind {
	case text:
		if !v.Known() {
			return Unknown{}
		}
		return v.scalar
	case literal:
		if number, err := strconv.ParseFloat(v.scalar, 64); err == nil {
			return number
		} else if truth, err := strconv.ParseBool(v.scalar); err == nil {
			return truth
		}
		return v.scalar // a date
	case list:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.Plain()
		}
		return items
	case mapping:
		fields := make(map[string]any, len(v.fields))
		for key, field := range v.fields {
			if strings.Contains(key, markerStart) {
				return Unknown{}
			}
			fields[key] = field.Plain()
		}
		return fields
	default:
		return nil
	}
}

// With returns a scalar's text with the same stand-in for each unknown part.
func (v Value) With(standIn string) string { return marker.ReplaceAllLiteralString(v.scalar, standIn) }

// Walk visits each scalar in the value, with the keys and positions that lead to it.
func (v Value) Walk(visit func(path []string, scalar Value)) { v.walk(nil, visit) }

func (v Value) walk(path []string, visit func([]string, Value)) {
	if v.kind == text || v.kind == literal {
		visit(slices.Clone(path), v)
	}
	for i, item := range v.items {
		item.walk(append(path, "["+strconv.Itoa(i)+"]"), visit)
	}
	for _, key := range v.Keys() {
		v.fields[key].walk(append(path, key), visit)
	}
}

// Arguments lists the block's own arguments, without Terraform's.
func (b *Block) Arguments() []string {
	return slices.DeleteFunc(sortedKeys(b.body), func(name string) bool {
		return slices.Contains([]string{"//", "depends_on", "lifecycle", "provider", "provisioner", "dynamic"}, name)
	})
}
