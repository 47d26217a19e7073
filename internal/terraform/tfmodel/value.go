package tfmodel

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
)

type kind uint8

const (
	absent kind = iota
	text
	// literal is a number or a truth.
	literal
	list
	mapping
)

// Value is an evaluated argument. The zero value is one that is not given.
type Value struct {
	model  *Model
	kind   kind
	scalar string
	items  []Value
	fields map[string]Value
}

func (m *Model) text(s string) Value      { return Value{model: m, kind: text, scalar: s} }
func (m *Model) literal(s string) Value   { return Value{model: m, kind: literal, scalar: s} }
func (m *Model) list(items []Value) Value { return Value{model: m, kind: list, items: items} }
func (m *Model) object(fields map[string]Value) Value {
	return Value{model: m, kind: mapping, fields: fields}
}

func (m *Model) fromJSON(raw any, read func(string) Value) Value {
	switch raw := raw.(type) {
	case nil:
		return Value{}
	case string:
		return read(raw)
	case []any:
		items := make([]Value, len(raw))
		for i, item := range raw {
			items[i] = m.fromJSON(item, read)
		}
		return m.list(items)
	case jsonObject:
		fields := make(map[string]Value, len(raw))
		for _, key := range sortedKeys(raw) {
			fields[read(key).Text()] = m.fromJSON(raw[key], read)
		}
		for key := range object(raw["dynamic"]) {
			fields[key] = m.unknownOf(unknown{attribute: "dynamic " + key, unevaluated: true})
		}
		return m.object(fields)
	case map[any]any:
		return m.unknownOf(unknown{attribute: "a mapping whose keys are not texts", unevaluated: true})
	default:
		return m.literal(fmt.Sprint(raw))
	}
}

// Get descends by keys and list positions. A block and a list of one block read
// alike. Whatever lies inside an unknown is unknown.
func (v Value) Get(path ...string) Value {
	for _, step := range path {
		position, err := strconv.Atoi(step)
		switch {
		case v.WhollyUnknown():
			return v.model.unknownOf(unknown{attribute: v.String() + "." + step, unevaluated: true})
		case v.kind == list && err == nil && position >= 0 && position < len(v.items):
			v = v.items[position]
		case v.kind == list && err != nil && len(v.items) > 0:
			v = v.items[0].Get(step)
		case v.kind == mapping && step == "0" && v.fields[step].Absent():
		default:
			v = v.fields[step]
		}
	}
	return v
}

// Absent reports whether the value is not given, or is an empty list.
func (v Value) Absent() bool { return v.kind == absent || v.kind == list && len(v.items) == 0 }

// Or returns the value, or another if it is absent.
func (v Value) Or(other Value) Value {
	if v.Absent() {
		return other
	}
	return v
}

// Items returns a list's members. Anything else that is given is its own only member.
func (v Value) Items() []Value {
	if v.kind == list || v.kind == absent {
		return slices.Clip(v.items)
	}
	return []Value{v}
}

// Keys returns an object's keys, sorted.
func (v Value) Keys() []string { return sortedKeys(v.fields) }

// Text returns a scalar, with a marker for each unknown part. Equal texts are equal at apply.
func (v Value) Text() string { return v.scalar }

// WithText returns a value for a part of this one's text, whose markers keep their meaning.
func (v Value) WithText(part string) Value { return v.model.text(part) }

// Is reports whether the value is known to be one of the texts.
func (v Value) Is(texts ...string) bool { return v.Known() && slices.Contains(texts, v.scalar) }

// Has reports whether any of Items is known to be one of the texts.
func (v Value) Has(texts ...string) bool {
	return slices.ContainsFunc(v.Items(), func(item Value) bool { return item.Is(texts...) })
}

// Int returns a known whole number.
func (v Value) Int() (int, bool) {
	n, err := strconv.Atoi(v.scalar)
	return n, err == nil
}

// Prefix returns a known CIDR block.
func (v Value) Prefix() (netip.Prefix, bool) {
	prefix, err := netip.ParsePrefix(v.scalar)
	return prefix.Masked(), err == nil
}

// Document parses a text as JSON or YAML. What does not parse is unknown.
func (v Value) Document() Value {
	return v.parse(func(content []byte, tree any) error {
		decoder := json.NewDecoder(strings.NewReader(v.scalar))
		decoder.UseNumber()
		if json.Valid(content) {
			return decoder.Decode(tree)
		}
		return yaml.Unmarshal(content, tree)
	})
}

// TOML parses a text as TOML. What does not parse is unknown.
func (v Value) TOML() Value { return v.parse(toml.Unmarshal) }

func (v Value) parse(unmarshal func([]byte, any) error) Value {
	if v.kind != text || v.WhollyUnknown() {
		return v
	}
	var tree any
	if err := unmarshal([]byte(v.scalar), &tree); err != nil {
		return v.unreadable()
	}
	return v.model.fromJSON(tree, v.model.text)
}

// FromBase64 decodes a text. What does not decode is unknown.
func (v Value) FromBase64() Value {
	if v.kind != text {
		return v
	}
	decoded, err := base64.StdEncoding.DecodeString(v.scalar)
	if err != nil || strings.HasPrefix(string(decoded), "\x1f\x8b") { // gzip
		return v.unreadable()
	}
	return v.model.withMarkers(string(decoded))
}

func (v Value) unreadable() Value {
	return v.model.unknownOf(unknown{attribute: "an unreadable text", unevaluated: true})
}

// MarshalJSON writes the value with its markers.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.kind {
	case text:
		return json.Marshal(v.scalar)
	case literal:
		return []byte(v.scalar), nil
	case list:
		return json.Marshal(append([]Value{}, v.items...))
	case mapping:
		return json.Marshal(v.fields)
	default:
		return []byte("null"), nil
	}
}
