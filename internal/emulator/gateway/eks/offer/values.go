package offer

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"sigs.k8s.io/yaml"
)

// Shape is what is kept of a JSON Schema. Its numbers are indexes of other shapes.
type Shape struct {
	Types    []string       `json:",omitempty"`
	Enum     []string       `json:",omitempty"`
	Keys     map[string]int `json:",omitempty"`
	Required []string       `json:",omitempty"`
	// Closed is set if it takes no other keys. Otherwise their values have the shape Others.
	Closed bool `json:",omitempty"`
	Others int  `json:",omitempty"`
	Items  int  `json:",omitempty"`
	// Partial is set if the schema asks for more, such as a pattern.
	Partial bool `json:",omitempty"`
}

// Reading is how some values meet a version's schema. Places are written like $.env.NAME.
type Reading struct {
	// Errors are in EKS's words.
	Errors []string
	// Undefined are the keys that the schema lacks.
	Undefined []UndefinedKey
	// Unchecked are the places of which the schema asks more than was checked.
	Unchecked []string
}

// UndefinedKey is a key that a schema lacks.
type UndefinedKey struct {
	Place string
	// Misspelt is set if it is another case of a key that is there, or the add-on's own name. No newer version would have it.
	Misspelt bool
}

// Read checks values, in JSON or YAML.
func (a Addon) Read(version Version, values string) (Reading, error) {
	var tree any
	if err := yaml.Unmarshal([]byte(values), &tree); err != nil {
		return Reading{}, err
	}
	r := reader{addon: a.Name}
	if version.Values == 0 {
		r.Unchecked = []string{"$"}
	}
	r.read(version.Values, tree, "$")
	return r.Reading, nil
}

type reader struct {
	Reading
	addon string
}

func (r *reader) read(index int, value any, place string) {
	shape, kind := Known().Shapes[index], typeOf(value)
	if len(shape.Types) > 0 && !slices.Contains(shape.Types, kind) && (kind != "integer" || !slices.Contains(shape.Types, "number")) {
		r.Errors = append(r.Errors, fmt.Sprintf("%s: %s found, %s expected", place, kind, strings.Join(shape.Types, " or ")))
		return
	}
	if shape.Partial {
		r.Unchecked = append(r.Unchecked, place)
	}
	switch value := value.(type) {
	case string:
		if len(shape.Enum) > 0 && !slices.Contains(shape.Enum, value) {
			r.Errors = append(r.Errors, fmt.Sprintf("%s: does not have a value in the enumeration [%s]", place, strings.Join(shape.Enum, ", ")))
		}
	case []any:
		for i, item := range value {
			r.read(shape.Items, item, fmt.Sprintf("%s[%d]", place, i))
		}
	case map[string]any:
		r.readObject(shape, value, place)
	}
}

func (r *reader) readObject(shape Shape, object map[string]any, place string) {
	for _, key := range shape.Required {
		if _, given := object[key]; !given {
			r.Errors = append(r.Errors, place+"."+key+": is missing but it is required")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch index, defined := shape.Keys[key]; {
		case defined:
			r.read(index, object[key], place+"."+key)
		case shape.Closed:
			meant := append(slices.Collect(maps.Keys(shape.Keys)), r.addon, strings.ReplaceAll(r.addon, "-", ""))
			r.Undefined = append(r.Undefined, UndefinedKey{place + "." + key, slices.ContainsFunc(meant, func(name string) bool { return strings.EqualFold(name, key) })})
		default:
			r.read(shape.Others, object[key], place+"."+key)
		}
	}
}

func typeOf(value any) string {
	switch value := value.(type) {
	case bool:
		return "boolean"
	case string:
		return "string"
	case float64:
		if value == math.Trunc(value) {
			return "integer"
		}
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "null"
}

// Schema returns what is kept of a version's schema.
func (v Version) Schema() *jsonschema.Schema { return schemaOf(v.Values) }

func schemaOf(index int) *jsonschema.Schema {
	shape := Known().Shapes[index]
	schema := &jsonschema.Schema{Types: shape.Types, Required: shape.Required}
	if len(shape.Types) == 1 {
		schema.Type, schema.Types = shape.Types[0], nil
	}
	for _, value := range shape.Enum {
		schema.Enum = append(schema.Enum, value)
	}
	if len(shape.Keys) > 0 {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for key, index := range shape.Keys {
		schema.Properties[key] = schemaOf(index)
	}
	if shape.Items != 0 {
		schema.Items = schemaOf(shape.Items)
	}
	if shape.Closed {
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}} // which is written as false
	} else if shape.Others != 0 {
		schema.AdditionalProperties = schemaOf(shape.Others)
	}
	return schema
}
