// Package shape describes the keys and types of settings that Drydock hands on, and compares a value with them.
// A JSON Schema validator would stop at the first mismatch, and could not tell a key that may be new from a wrong type.
package shape

import (
	"encoding/json"
	"slices"
)

// Kind is one of JSON Schema's types.
type Kind string

// The kinds.
const (
	Object  Kind = "object"
	Array   Kind = "array"
	String  Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Boolean Kind = "boolean"
	Null    Kind = "null"
)

// Format is what a string must spell.
type Format string

// The formats.
const (
	BooleanText Format = "boolean"
	IntegerText Format = "integer"
	Duration    Format = "duration"
	Base64      Format = "byte"
	Quantity    Format = "quantity"
	IPAddress   Format = "ip"
)

// Shape is what a value must be like. The zero Shape, and nil, take anything.
type Shape struct {
	Kinds []Kind `json:"kinds,omitempty"`

	Fields map[string]*Shape `json:"fields,omitempty"`
	// Others is for keys beyond Fields, which Closed rules out.
	Others   *Shape   `json:"others,omitempty"`
	Closed   bool     `json:"closed,omitempty"`
	Required []string `json:"required,omitempty"`

	Items *Shape `json:"items,omitempty"`

	Choices []string `json:"choices,omitempty"`
	Format  Format   `json:"format,omitempty"`
	Pattern string   `json:"pattern,omitempty"`

	Minimum *float64 `json:"minimum,omitempty"`
	Maximum *float64 `json:"maximum,omitempty"`
}

// Of returns the shape of any value of the kinds.
func Of(kinds ...Kind) *Shape { return &Shape{Kinds: kinds} }

// Plain returns a value as encoding/json would read it back, which is the form that Check takes.
// It is nil for one that cannot be written.
func Plain[T any](value T) (plain any) {
	if text, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(text, &plain) // it was just written
	}
	return plain
}

// At returns what lies under the keys of a plain value, or nil.
func At(value any, keys ...string) any {
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value
}

func (s *Shape) takes(kind Kind) bool {
	return len(s.Kinds) == 0 || slices.Contains(s.Kinds, kind) || kind == Integer && slices.Contains(s.Kinds, Number)
}

func kindOf(value any) Kind {
	switch value := value.(type) {
	case map[string]any:
		return Object
	case []any:
		return Array
	case string:
		return String
	case bool:
		return Boolean
	case float64:
		if value == float64(int64(value)) {
			return Integer
		}
		return Number
	case nil:
		return Null
	default:
		return ""
	}
}
