package tfmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// unknown is a value that only an apply can know: a block's computed attribute, or an expression that is not evaluated.
type unknown struct {
	block     *Block
	stack     *Stack
	attribute string
	// key tells apart two that have one attribute.
	key         string
	unevaluated bool
}

// A marker stands for an unknown inside a text. It is made of private-use
// characters, so that it survives being parsed as JSON, YAML or TOML.
const markerStart, markerEnd = "\uE000", "\uE001"

var marker = regexp.MustCompile(markerStart + `(\d{1,9})` + markerEnd)

// unknownOf gives equal unknowns equal texts, so that two references to one thing compare equal.
func (m *Model) unknownOf(u unknown) Value {
	if _, seen := m.interned[u]; !seen {
		m.interned[u] = m.text(markerStart + strconv.Itoa(len(m.unknowns)) + markerEnd)
		m.unknowns = append(m.unknowns, u)
	}
	return m.interned[u]
}

func (m *Model) marked(text string) unknown {
	number, _ := strconv.Atoi(strings.Trim(text, markerStart+markerEnd)) // the pattern admits only digits
	if number >= len(m.unknowns) {
		return unknown{unevaluated: true}
	}
	return m.unknowns[number]
}

func (v Value) unknowns() []unknown {
	var found []unknown
	if strings.Contains(v.scalar, markerStart) {
		for _, text := range marker.FindAllString(v.scalar, -1) {
			found = append(found, v.model.marked(text))
		}
	}
	return found
}

// Known reports whether the value is a text, number or truth with no part left to the apply.
func (v Value) Known() bool {
	return (v.kind == text || v.kind == literal) && !strings.Contains(v.scalar, markerStart)
}

// WhollyUnknown reports whether nothing of the value is known, not even its shape.
func (v Value) WhollyUnknown() bool {
	return strings.HasPrefix(v.scalar, markerStart) && marker.FindString(v.scalar) == v.scalar
}

// Unresolved reports whether the whole value comes from a data source or an unevaluated expression,
// and so could refer to anything, even a resource of this output.
func (v Value) Unresolved() bool {
	return slices.ContainsFunc(v.unknowns(), func(u unknown) bool { return u.unevaluated || !u.block.managed }) && v.WhollyUnknown()
}

// HasUnevaluated reports whether some part of a text is an expression that is not evaluated, and so could be anything.
func (v Value) HasUnevaluated() bool {
	return slices.ContainsFunc(v.unknowns(), func(u unknown) bool { return u.unevaluated })
}

// Ref returns the block whose computed attribute the whole value is, and that attribute.
func (v Value) Ref() (*Block, string) {
	if !v.WhollyUnknown() || v.HasUnevaluated() {
		return nil, ""
	}
	u := v.model.marked(v.scalar)
	return u.block, u.attribute
}

// Mentions returns the blocks whose computed attributes appear in a text.
func (v Value) Mentions() []*Block {
	var blocks []*Block
	for _, u := range v.unknowns() {
		if !u.unevaluated && !slices.Contains(blocks, u.block) {
			blocks = append(blocks, u.block)
		}
	}
	return blocks
}

// String writes a scalar for people.
func (v Value) String() string {
	return marker.ReplaceAllStringFunc(v.scalar, func(text string) string {
		u := v.model.marked(text)
		if u.block == nil {
			return "${" + u.attribute + "}"
		}
		return "${" + u.block.Address() + "." + u.attribute + "}"
	})
}

// Fill is String, but with each computed attribute replaced by what lookUp gives for it, unless that is "".
func (v Value) Fill(lookUp func(block *Block, attribute string) string) string {
	return v.WithText(marker.ReplaceAllStringFunc(v.scalar, func(text string) string {
		if u := v.model.marked(text); !u.unevaluated {
			return cmp.Or(lookUp(u.block, u.attribute), text)
		}
		return text
	})).String()
}
