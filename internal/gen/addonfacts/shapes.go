package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/gateway/eks/offer"
)

// shapes reduces JSON Schemas to keys and types, and holds each distinct shape once.
type shapes struct {
	all   []offer.Shape
	index map[string]int
}

func newShapes() *shapes {
	s := &shapes{index: map[string]int{}}
	s.intern(offer.Shape{})
	return s
}

// dropped are the keywords that constrain a value, and that a Shape cannot say.
var dropped = strings.Fields(`allOf anyOf oneOf not if const pattern patternProperties propertyNames
	minimum maximum minLength maxLength minItems maxItems minProperties maxProperties`)

// object is nil for anything else, such as the schema true.
func object(text json.RawMessage) (members map[string]json.RawMessage) {
	_ = json.Unmarshal(text, &members)
	return members
}

// add returns the index of a schema's shape. entered holds the references that led to it.
func (s *shapes) add(schema, root json.RawMessage, entered []string) int {
	keywords := object(schema)
	var ref string
	if json.Unmarshal(keywords["$ref"], &ref) == nil {
		if slices.Contains(entered, ref) {
			return s.intern(offer.Shape{Partial: true})
		}
		target := root
		for _, step := range strings.Split(ref, "/")[1:] {
			target = object(target)[step]
		}
		return s.add(target, root, append(slices.Clip(entered), ref))
	}
	shape := offer.Shape{
		Closed:  string(keywords["additionalProperties"]) == "false" && keywords["patternProperties"] == nil,
		Partial: slices.ContainsFunc(dropped, func(keyword string) bool { return keywords[keyword] != nil }),
	}
	// A keyword that is absent, or of another form, leaves its field empty.
	var only string
	if _ = json.Unmarshal(keywords["type"], &shape.Types); json.Unmarshal(keywords["type"], &only) == nil {
		shape.Types = []string{only}
	}
	_ = json.Unmarshal(keywords["required"], &shape.Required)
	if json.Unmarshal(keywords["enum"], &shape.Enum) != nil {
		shape.Enum, shape.Partial = nil, shape.Partial || keywords["enum"] != nil
	}
	if keywords != nil {
		shape.Items = s.add(keywords["items"], root, entered)
	}
	if keywords != nil && keywords["patternProperties"] == nil {
		shape.Others = s.add(keywords["additionalProperties"], root, entered)
	}
	properties := object(keywords["properties"])
	shape.Keys = map[string]int{}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		shape.Keys[key] = s.add(properties[key], root, entered)
	}
	return s.intern(shape)
}

func (s *shapes) intern(shape offer.Shape) int {
	key, _ := json.Marshal(shape) // it holds only texts and numbers
	if _, known := s.index[string(key)]; !known {
		s.index[string(key)], s.all = len(s.all), append(s.all, shape)
	}
	return s.index[string(key)]
}
