package tfmodel

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// evaluate reads a part of the block's JSON, in which every string is a template.
func (b *Block) evaluate(raw any) Value {
	if b.instance != nil {
		return b.Stack.model.fromJSON(raw, b.Stack.model.withMarkers)
	}
	return b.Stack.model.fromJSON(raw, func(text string) Value {
		if !isTemplate(text) {
			return b.Stack.model.text(text)
		}
		e := evaluation{Block: b, source: text}
		if expression := parseTemplate(text); expression != nil {
			return e.value(expression)
		}
		return e.unevaluated(text)
	})
}

// evaluation is one template being read. HCL's own evaluator would drop all of a
// text for one unknown part, and rules need the rest: policies, user data, values.
type evaluation struct {
	*Block
	source string
}

func (e evaluation) unevaluated(source string) Value {
	return e.Stack.model.unknownOf(unknown{stack: e.Stack, attribute: source, unevaluated: true})
}

func (e evaluation) value(expression hclsyntax.Expression) Value {
	if value, ok := e.try(expression); ok {
		return value
	}
	source := string(expression.Range().SliceBytes([]byte(e.source)))
	if strings.Contains(source, "each.") || strings.Contains(source, "count.") {
		source += " in " + e.Address()
	}
	return e.unevaluated(source)
}

func (e evaluation) try(expression hclsyntax.Expression) (Value, bool) {
	m := e.Stack.model
	switch x := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		if x.Val.IsNull() {
			return Value{}, true
		}
		if x.Val.Type() == cty.String {
			return m.text(x.Val.AsString()), true
		}
		return m.literal(ctyText(x.Val)), true
	case *hclsyntax.TemplateWrapExpr:
		return e.value(x.Wrapped), true
	case *hclsyntax.ParenthesesExpr:
		return e.value(x.Expression), true
	case *hclsyntax.TemplateExpr:
		var text strings.Builder
		for _, part := range x.Parts {
			text.WriteString(e.value(part).Text())
		}
		return m.text(text.String()), true
	case *hclsyntax.TupleConsExpr:
		return m.list(e.values(x.Exprs)), true
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" {
			return m.text(name), true
		}
		return e.value(x.Wrapped), true
	case *hclsyntax.ObjectConsExpr:
		fields := map[string]Value{}
		for _, item := range x.Items {
			fields[e.value(item.KeyExpr).Text()] = e.value(item.ValueExpr)
		}
		return m.object(fields), true
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(steps(x.Traversal))
	case *hclsyntax.RelativeTraversalExpr:
		return descend(e.value(x.Source), steps(x.Traversal))
	case *hclsyntax.IndexExpr:
		return descend(e.value(x.Collection), []string{e.value(x.Key).Text()})
	case *hclsyntax.FunctionCallExpr:
		if len(x.Args) > 0 && !x.ExpandFinal {
			return m.call(x.Name, e.values(x.Args))
		}
	}
	return Value{}, false
}

func (e evaluation) values(expressions []hclsyntax.Expression) []Value {
	values := make([]Value, len(expressions))
	for i, expression := range expressions {
		values[i] = e.value(expression)
	}
	return values
}

// reference follows an address to what the configuration gives it, or else marks it as the target's to compute.
func (e evaluation) reference(path []string) (Value, bool) {
	m := e.Stack.model
	target, rest := e.Stack.blockAt(path)
	switch {
	case target == nil || target.Type == Module || target.body["count"] != nil || target.body["for_each"] != nil:
		return Value{}, false
	case target.Type == local:
		return descend(target.Get("value"), rest)
	case len(rest) == 0:
		return Value{}, false
	case target.Type == remoteState:
		if writer := m.writerOf(target); writer != nil && len(rest) > 1 && writer.blocks[output+"."+rest[1]] != nil {
			return descend(writer.blocks[output+"."+rest[1]].Get("value"), rest[2:])
		}
		return Value{}, false
	case target.Type == "terraform_data" && rest[0] == "output":
		return descend(target.Get("input"), rest[1:])
	case target.Type == "data.aws_service_principal" && rest[0] == "name":
		return m.text(target.Get("service_name").Text() + ".amazonaws.com"), true
	}
	if value, given := descend(target.Get(rest[0]), rest[1:]); given {
		return value, true
	}
	return m.unknownOf(unknown{block: target, attribute: strings.Join(rest, ".")}), true
}

// descend fails where Value.Get would give nothing, or the unknown that it started from.
func descend(value Value, path []string) (Value, bool) {
	for _, step := range path {
		if value.kind != list && value.kind != mapping {
			return Value{}, false
		}
		value = value.Get(step)
	}
	return value, !value.Absent()
}

// call evaluates the functions that only reshape their arguments.
func (m *Model) call(function string, arguments []Value) (Value, bool) {
	first := arguments[0]
	switch function {
	case "tolist", "toset", "tomap", "tostring", "sensitive", "nonsensitive":
		return first, true
	case "matchkeys": // which only an apply can narrow, so all that it may give
		return first, first.kind == list
	case "keys", "values":
		var items []Value
		for _, key := range first.Keys() {
			items = append(items, map[string]Value{"keys": m.text(key), "values": first.Get(key)}[function])
		}
		return m.list(items), first.kind == mapping
	case "base64encode":
		return m.text(base64.StdEncoding.EncodeToString([]byte(first.Text()))), !first.WhollyUnknown()
	case "jsonencode", "yamlencode":
		text, err := json.Marshal(first)
		return m.text(string(text)), err == nil && !first.WhollyUnknown()
	case "element", "lookup":
		if len(arguments) > 1 {
			return descend(first, []string{arguments[1].Text()})
		}
	case "concat":
		var items []Value
		for _, argument := range arguments {
			items = append(items, argument.Items()...)
		}
		return m.list(items), !slices.ContainsFunc(arguments, Value.WhollyUnknown)
	}
	return Value{}, false
}

func steps(traversal hcl.Traversal) []string {
	path := make([]string, len(traversal))
	for i, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			path[i] = step.Name
		case hcl.TraverseAttr:
			path[i] = step.Name
		case hcl.TraverseIndex:
			path[i] = ctyText(step.Key)
		}
	}
	return path
}

func ctyText(value cty.Value) string {
	switch {
	case value.IsNull() || !value.IsKnown():
		return ""
	case value.Type() == cty.String:
		return value.AsString()
	case value.Type() == cty.Number:
		return value.AsBigFloat().Text('f', -1)
	case value.Type() == cty.Bool:
		return strconv.FormatBool(value.True())
	}
	return ""
}
