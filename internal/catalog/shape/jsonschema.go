package shape

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// deepest cuts off a schema that refers to itself.
const deepest = 16

// FromJSONSchema keeps what a Shape can say of a schema. What it leaves out only makes the shape looser.
func FromJSONSchema(text []byte) (*Shape, error) {
	var root any
	if err := json.Unmarshal(text, &root); err != nil {
		return nil, fmt.Errorf("the schema is not JSON: %w", err)
	}
	return convert(root, root, 0), nil
}

func convert(root, node any, depth int) *Shape {
	schema, isObject := node.(map[string]any)
	if !isObject || depth > deepest {
		return &Shape{}
	}
	if pointer, refers := schema["$ref"].(string); refers {
		return convert(root, At(root, strings.Split(pointer, "/")[1:]...), depth+1)
	}
	s := &Shape{Kinds: kindsOf(schema), Required: texts(schema["required"])}
	properties, _ := schema["properties"].(map[string]any)
	for key, property := range properties {
		if s.Fields == nil {
			s.Fields = map[string]*Shape{}
		}
		s.Fields[key] = convert(root, property, depth+1)
	}
	switch others := schema["additionalProperties"]; {
	case schema["patternProperties"] != nil:
	case others == false:
		s.Closed = s.takes(Object)
	case kindOf(others) == Object:
		s.Others = convert(root, others, depth+1)
	}
	if kindOf(schema["items"]) == Object {
		s.Items = convert(root, schema["items"], depth+1)
	}
	s.takeLimits(schema)
	return s
}

func (s *Shape) takeLimits(schema map[string]any) {
	s.Choices = texts(schema["enum"])
	if format, _ := schema["format"].(string); formats[Format(format)].matches != nil {
		s.Format = Format(format)
	}
	pattern, _ := schema["pattern"].(string)
	if _, err := regexp.Compile(pattern); err == nil {
		s.Pattern = pattern
	}
	if minimum, given := schema["minimum"].(float64); given {
		s.Minimum = &minimum
	}
	if maximum, given := schema["maximum"].(float64); given {
		s.Maximum = &maximum
	}
}

func kindsOf(schema map[string]any) (kinds []Kind) {
	for _, name := range texts(schema["type"]) {
		kinds = append(kinds, Kind(name))
	}
	if not, _ := schema["not"].(map[string]any); len(kinds) == 0 && len(not) == 1 && not["type"] != nil {
		refused := kindsOf(not)
		return slices.DeleteFunc([]Kind{String, Number, Boolean, Object, Array, Null}, func(k Kind) bool { return slices.Contains(refused, k) })
	}
	return kinds
}

// texts reads a string, or the strings of a list.
func texts(value any) (found []string) {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		if text, isText := item.(string); isText {
			found = append(found, text)
		}
	}
	return found
}
