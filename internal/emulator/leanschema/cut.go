package leanschema

import (
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// byTypeName are the maps in tfplugin5's GetProviderSchema.Response that are keyed by
// a type's name: resources, data sources, ephemeral resources, lists and actions.
var byTypeName = []protowire.Number{2, 3, 8, 9, 11}

// cut copies a response, less the entries of types that are not used. Protobuf has already parsed it, so it is well-formed.
func cut(schema []byte, used map[string]bool) (lean []byte) {
	for len(schema) > 0 {
		number, _, length := protowire.ConsumeField(schema)
		field := schema[:length]
		if !slices.Contains(byTypeName, number) || used[string(firstValue(firstValue(field)))] {
			lean = append(lean, field...)
		}
		schema = schema[length:]
	}
	return lean
}

// firstValue returns what the first of some fields holds: of a map's field its entry, and of an entry its key.
func firstValue(fields []byte) []byte {
	_, _, tagLength := protowire.ConsumeTag(fields)
	value, _ := protowire.ConsumeBytes(fields[max(tagLength, 0):])
	return value
}
