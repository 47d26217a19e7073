package rootmodule

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Block is a block of HCL, an object in an HCL expression, or an object in JSON. JSON does not
// tell a block from an attribute, so here the reader decides, by calling Blocks or Attribute.
type Block struct {
	Type   string
	Labels []string
	Place  Place

	file     *file
	members  []member
	lastLine int
	// listed says that commas may part the members, as in an object.
	listed bool
}

// member is a nested block, or else a name with a value.
type member struct {
	name       string
	key, whole hcl.Range
	value      hcl.Expression
	block      *hclsyntax.Block
}

func (f *file) bodyOf(body *hclsyntax.Body, line int) *Block {
	b := &Block{file: f, Place: Place{f.shown, line}, lastLine: body.SrcRange.End.Line}
	for name, attribute := range body.Attributes {
		b.members = append(b.members, member{name: name, key: attribute.NameRange, whole: attribute.SrcRange, value: attribute.Expr})
	}
	for _, block := range body.Blocks {
		b.members = append(b.members, member{name: block.Type, key: block.TypeRange, whole: block.Range(), block: block})
	}
	slices.SortFunc(b.members, func(x, y member) int { return x.key.Start.Byte - y.key.Start.Byte })
	return b
}

// objectsIn returns the object that an expression spells out, or those in its list.
func (f *file) objectsIn(value hcl.Expression, line int) (objects []*Block) {
	if items, problems := hcl.ExprList(value); !problems.HasErrors() {
		for _, item := range items {
			objects = append(objects, f.objectsIn(item, item.Range().Start.Line)...)
		}
		return objects
	}
	pairs, problems := hcl.ExprMap(value)
	if problems.HasErrors() {
		return nil
	}
	object := &Block{file: f, Place: Place{f.shown, line}, lastLine: value.Range().End.Line, listed: true}
	for _, pair := range pairs {
		// A key that is computed has no name, and so is on no list of names.
		if name, _ := asText(pair.Key, nil); name != jsonComment {
			object.members = append(object.members, member{name: name, key: pair.Key.Range(), whole: hcl.RangeBetween(pair.Key.Range(), pair.Value.Range()), value: pair.Value})
		}
	}
	return []*Block{object}
}

// is also knows a dynamic block of HCL by what it makes.
func (m member) is(name string) bool {
	return m.name == name || m.name == "dynamic" && m.block != nil && slices.Equal(m.block.Labels, []string{name})
}

// Names lists the attributes and the types of nested blocks, each once. A dynamic block goes by what it makes.
func (b *Block) Names() (names []string) {
	for _, m := range b.members {
		made := []string{m.name}
		if m.name == "dynamic" {
			made = nil
			for _, dynamic := range b.blocksOf(m, 1) {
				made = append(made, dynamic.Labels...)
			}
		}
		for _, name := range made {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Has reports whether Names lists a name.
func (b *Block) Has(name string) bool { return slices.Contains(b.Names(), name) }

// PlaceOf returns where an attribute or a nested block is, or else where the block itself is.
func (b *Block) PlaceOf(name string) Place {
	for _, m := range b.members {
		if m.is(name) {
			return Place{b.Place.File, m.key.Start.Line}
		}
	}
	return b.Place
}

// Blocks returns the nested blocks of a type that has so many labels. An attribute that spells out
// an object or a list of them counts too, and a dynamic block is given by its content.
func (b *Block) Blocks(name string, labels int) (blocks []*Block) {
	for _, m := range b.members {
		switch m.name {
		case name:
			blocks = append(blocks, b.blocksOf(m, labels)...)
		case "dynamic":
			for _, dynamic := range b.blocksOf(m, 1) {
				if dynamic.Labels[0] == name {
					blocks = append(blocks, dynamic.Blocks("content", 0)...)
				}
			}
		}
	}
	return blocks
}

func (b *Block) blocksOf(m member, labels int) (blocks []*Block) {
	if m.block != nil {
		if len(m.block.Labels) != labels {
			return nil // which the engine refuses
		}
		block := b.file.bodyOf(m.block.Body, m.key.Start.Line)
		block.Type, block.Labels = m.name, m.block.Labels
		return []*Block{block}
	}
	for _, object := range b.file.objectsIn(m.value, m.key.Start.Line) {
		if labels == 0 {
			blocks = append(blocks, object)
			continue
		}
		for _, label := range object.members {
			for _, block := range object.blocksOf(label, labels-1) {
				block.Labels = append([]string{label.name}, block.Labels...)
				blocks = append(blocks, block)
			}
		}
	}
	for _, block := range blocks {
		block.Type = m.name
	}
	return blocks
}

// Attribute is a name with a value.
type Attribute struct {
	Expr  hcl.Expression
	Place Place

	file *file
}

// Attribute returns nil if the block does not set it.
func (b *Block) Attribute(name string) *Attribute {
	for _, m := range slices.Backward(b.members) { // in an object the last one counts
		if m.name == name && m.value != nil {
			return &Attribute{Expr: m.value, Place: Place{b.Place.File, m.key.Start.Line}, file: b.file}
		}
	}
	return nil
}

// Text returns the value of an attribute, if it is set and refers to nothing.
func (a *Attribute) Text() (string, bool) { return a.TextIn(&hcl.EvalContext{}) }

// TextIn returns the value of an attribute, if it is set and the scope decides it.
func (a *Attribute) TextIn(scope *hcl.EvalContext) (string, bool) {
	if a == nil {
		return "", false
	}
	return asText(a.Expr, scope)
}

func asText(expression hcl.Expression, scope *hcl.EvalContext) (string, bool) {
	value, problems := expression.Value(scope)
	if problems.HasErrors() || !value.IsKnown() || value.IsNull() {
		return "", false
	}
	text, err := convert.Convert(value, cty.String)
	if err != nil {
		return "", false
	}
	return text.AsString(), true
}
