package standin

import (
	"maps"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"
)

// SerialAttribute is added to every resource and data source. It leads from the state to the Record.
const SerialAttribute = "drydock_serial"

func withSerial(schema *tfjson.Schema) *tfjson.SchemaBlock {
	block := *blockOf(schema)
	block.Attributes = map[string]*tfjson.SchemaAttribute{SerialAttribute: {AttributeType: cty.Number, Computed: true}}
	maps.Copy(block.Attributes, blockOf(schema).Attributes)
	return &block
}

func blockOf(schema *tfjson.Schema) *tfjson.SchemaBlock {
	if schema == nil || schema.Block == nil {
		return &tfjson.SchemaBlock{}
	}
	return schema.Block
}

// nested is a block inside another, or an attribute that has attributes.
type nested struct {
	mode  tfjson.SchemaNestingMode
	block *tfjson.SchemaBlock
}

func nestedAttribute(a *tfjson.SchemaAttribute) nested {
	return nested{a.AttributeNestedType.NestingMode, &tfjson.SchemaBlock{Attributes: a.AttributeNestedType.Attributes}}
}

func (n nested) valueType() cty.Type {
	switch element := typeOfBlock(n.block); n.mode {
	case tfjson.SchemaNestingModeList:
		return cty.List(element)
	case tfjson.SchemaNestingModeSet:
		return cty.Set(element)
	case tfjson.SchemaNestingModeMap:
		return cty.Map(element)
	default:
		return element
	}
}

func typeOfAttribute(a *tfjson.SchemaAttribute) cty.Type {
	if a.AttributeNestedType != nil {
		return nestedAttribute(a).valueType()
	}
	return a.AttributeType
}

func typeOfBlock(block *tfjson.SchemaBlock) cty.Type {
	types := map[string]cty.Type{}
	for name, attribute := range block.Attributes {
		types[name] = typeOfAttribute(attribute)
	}
	for name, inner := range block.NestedBlocks {
		types[name] = nested{inner.NestingMode, inner.Block}.valueType()
		if types[name].IsCollectionType() && types[name].HasDynamicTypes() {
			types[name] = cty.DynamicPseudoType // as the engine has it, since the members may differ in type
		}
	}
	return cty.Object(types)
}

// The protocol numbers the modes of blocks and of attributes alike.
var wireModes = map[tfjson.SchemaNestingMode]tfprotov6.SchemaNestedBlockNestingMode{
	tfjson.SchemaNestingModeSingle: tfprotov6.SchemaNestedBlockNestingModeSingle,
	tfjson.SchemaNestingModeList:   tfprotov6.SchemaNestedBlockNestingModeList,
	tfjson.SchemaNestingModeSet:    tfprotov6.SchemaNestedBlockNestingModeSet,
	tfjson.SchemaNestingModeMap:    tfprotov6.SchemaNestedBlockNestingModeMap,
	tfjson.SchemaNestingModeGroup:  tfprotov6.SchemaNestedBlockNestingModeGroup,
}

func wireSchemas(schemas map[string]*tfjson.Schema) map[string]*tfprotov6.Schema {
	wire := map[string]*tfprotov6.Schema{}
	for name, schema := range schemas {
		wire[name] = &tfprotov6.Schema{Block: wireBlock(withSerial(schema))}
	}
	return wire
}

func wireBlock(block *tfjson.SchemaBlock) *tfprotov6.SchemaBlock {
	wire := &tfprotov6.SchemaBlock{Attributes: wireAttributes(block.Attributes)}
	for name, inner := range block.NestedBlocks {
		wire.BlockTypes = append(wire.BlockTypes, &tfprotov6.SchemaNestedBlock{
			TypeName: name, Block: wireBlock(inner.Block), Nesting: wireModes[inner.NestingMode],
			MinItems: int64(inner.MinItems), MaxItems: int64(inner.MaxItems), //nolint:gosec // they are small
		})
	}
	return wire
}

func wireAttributes(attributes map[string]*tfjson.SchemaAttribute) (wire []*tfprotov6.SchemaAttribute) {
	for name, a := range attributes {
		attribute := &tfprotov6.SchemaAttribute{
			Name: name, Required: a.Required, Optional: a.Optional, Computed: a.Computed, Sensitive: a.Sensitive, WriteOnly: a.WriteOnly,
		}
		if inner := a.AttributeNestedType; inner != nil {
			attribute.NestedType = &tfprotov6.SchemaObject{Attributes: wireAttributes(inner.Attributes), Nesting: tfprotov6.SchemaObjectNestingMode(wireModes[inner.NestingMode])}
		} else {
			attribute.Type = wireType(a.AttributeType)
		}
		wire = append(wire, attribute)
	}
	return wire
}

func wireFunctions(signatures map[string]*tfjson.FunctionSignature) map[string]*tfprotov6.Function {
	parameter := func(p *tfjson.FunctionParameter) *tfprotov6.FunctionParameter {
		return &tfprotov6.FunctionParameter{Name: p.Name, Type: wireType(p.Type), AllowNullValue: p.IsNullable}
	}
	wire := map[string]*tfprotov6.Function{}
	for name, signature := range signatures {
		function := &tfprotov6.Function{Return: &tfprotov6.FunctionReturn{Type: wireType(signature.ReturnType)}}
		for _, p := range signature.Parameters {
			function.Parameters = append(function.Parameters, parameter(p))
		}
		if signature.VariadicParameter != nil {
			function.VariadicParameter = parameter(signature.VariadicParameter)
		}
		wire[name] = function
	}
	return wire
}

func wireType(t cty.Type) tftypes.Type {
	switch {
	case t == cty.String:
		return tftypes.String
	case t == cty.Number:
		return tftypes.Number
	case t == cty.Bool:
		return tftypes.Bool
	case t.IsListType():
		return tftypes.List{ElementType: wireType(t.ElementType())}
	case t.IsSetType():
		return tftypes.Set{ElementType: wireType(t.ElementType())}
	case t.IsMapType():
		return tftypes.Map{ElementType: wireType(t.ElementType())}
	case t.IsObjectType():
		attributes := map[string]tftypes.Type{}
		for name, inner := range t.AttributeTypes() {
			attributes[name] = wireType(inner)
		}
		return tftypes.Object{AttributeTypes: attributes}
	default:
		return tftypes.DynamicPseudoType
	}
}
