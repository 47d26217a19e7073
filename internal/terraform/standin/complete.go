package standin

import (
	"slices"
	"strconv"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
)

// path leads to an attribute, by names and positions.
type path []string

func (p path) to(step string) path { return append(slices.Clip(p), step) }
func (p path) String() string      { return strings.Join(p, ".") }

// name is the last step that is no position.
func (p path) name() string {
	for _, step := range slices.Backward(p) {
		if _, err := strconv.Atoi(step); err != nil {
			return step
		}
	}
	return ""
}

// computer gives a value to an attribute that the provider computes.
type computer func(path, cty.Type) cty.Value

// defaults are those that other resources often read. A schema does not state any.
var defaults = map[string]string{"path": "/", "namespace": "default"}

// complete returns a configuration with all that a provider would add to it.
func complete(config cty.Value, block *tfjson.SchemaBlock, at path, compute computer) cty.Value {
	if config.IsNull() || !config.IsKnown() {
		return config
	}
	values := config.AsValueMap()
	for name, attribute := range block.Attributes {
		switch given := values[name]; {
		case attribute.WriteOnly:
			values[name] = cty.NullVal(given.Type())
		case given.IsNull() && attribute.Computed:
			values[name] = compute(at.to(name), typeOfAttribute(attribute))
		case given.IsNull() && defaults[name] != "" && given.Type() == cty.String:
			values[name] = cty.StringVal(defaults[name])
		case attribute.AttributeNestedType != nil:
			values[name] = nestedAttribute(attribute).complete(given, at.to(name), compute)
		}
	}
	for name, inner := range block.NestedBlocks {
		given := values[name]
		// A schema does not say which blocks a provider fills in. Code that reads one expects it to be there.
		if len(at) == 0 && inner.MaxItems == 1 && given.Type().IsListType() && given.IsKnown() && !given.IsNull() && given.LengthInt() == 0 {
			values[name] = cty.ListVal([]cty.Value{filledIn(inner.Block, path{name, "0"}, compute)})
			continue
		}
		values[name] = nested{inner.NestingMode, inner.Block}.complete(given, at.to(name), compute)
	}
	return cty.ObjectVal(values)
}

func (n nested) complete(given cty.Value, at path, compute computer) cty.Value {
	switch t := given.Type(); {
	case given.IsNull() || !given.IsKnown():
		return given
	case n.mode == tfjson.SchemaNestingModeSingle || n.mode == tfjson.SchemaNestingModeGroup:
		return complete(given, n.block, at, compute)
	case !t.IsListType() || given.LengthInt() == 0 || typeOfBlock(n.block).HasDynamicTypes():
		return given // nothing can point into a set
	}
	items := given.AsValueSlice()
	for i, item := range items {
		items[i] = complete(item, n.block, at.to(strconv.Itoa(i)), compute)
	}
	return cty.ListVal(items)
}

// filledIn returns a block that was left out, with every attribute computed and no block inside it.
func filledIn(block *tfjson.SchemaBlock, at path, compute computer) cty.Value {
	values := map[string]cty.Value{}
	for name, t := range typeOfBlock(block).AttributeTypes() {
		switch attribute := block.Attributes[name]; {
		case attribute != nil && !attribute.WriteOnly && !t.HasDynamicTypes():
			values[name] = compute(at.to(name), t)
		case attribute == nil && t.IsListType():
			values[name] = cty.ListValEmpty(t.ElementType())
		case attribute == nil && t.IsSetType():
			values[name] = cty.SetValEmpty(t.ElementType())
		default:
			values[name] = cty.NullVal(t)
		}
	}
	return cty.ObjectVal(values)
}
