package nomadjob

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// block is a part of a job, with what its expressions can refer to.
type block struct {
	label string
	line  int
	body  *hclsyntax.Body
	scope *hcl.EvalContext
}

// all returns the blocks of a kind, with those that a dynamic block is known to make.
func (b block) all(kind string) (found []block) {
	for _, child := range b.body.Blocks {
		label := strings.Join(child.Labels, " ")
		if next := (block{label, child.TypeRange.Start.Line, child.Body, b.scope}); child.Type == kind {
			found = append(found, next)
		} else if child.Type == "dynamic" && label == kind {
			found = append(found, next.expand()...)
		}
	}
	return found
}

// mayHaveMore reports whether a dynamic block makes blocks of a kind that all does not return.
func (b block) mayHaveMore(kind string) bool {
	return slices.ContainsFunc(b.all("dynamic"), func(d block) bool { return d.label == kind && !d.canExpand() })
}

// mostExpanded bounds the work that a file can ask for.
const mostExpanded = 32

func (b block) canExpand() bool {
	each := b.value("for_each")
	return each.IsWhollyKnown() && !each.IsNull() && each.CanIterateElements() && each.LengthInt() <= mostExpanded
}

func (b block) expand() (made []block) {
	if !b.canExpand() {
		return nil
	}
	iterator := b.label
	if given, named := b.body.Attributes["iterator"]; named {
		iterator = hcl.ExprAsKeyword(given.Expr)
	}
	for elements := b.value("for_each").ElementIterator(); elements.Next(); {
		key, value := elements.Element()
		each := b
		each.scope = b.scope.NewChild()
		each.scope.Variables = map[string]cty.Value{iterator: cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})}
		for _, content := range each.all("content") {
			content.label = strings.Join(each.list("labels"), " ")
			made = append(made, content)
		}
	}
	return made
}

func (b block) has(name string) bool { return b.body.Attributes[name] != nil }

// at returns the line of an attribute, or else the block's own.
func (b block) at(name string) int {
	if b.has(name) {
		return b.body.Attributes[name].SrcRange.Start.Line
	}
	return b.line
}

// value is null for an attribute that is not given, and unknown for one that only Nomad can evaluate.
func (b block) value(name string) cty.Value {
	if !b.has(name) {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	return evaluate(b.body.Attributes[name].Expr, b.scope)
}

func evaluate(expression hcl.Expression, scope *hcl.EvalContext) cty.Value {
	value, diagnostics := expression.Value(scope)
	if diagnostics.HasErrors() {
		return cty.DynamicVal
	}
	return value
}

func asText(value cty.Value) string {
	value, err := convert.Convert(value, cty.String)
	if err != nil || value.IsNull() || !value.IsKnown() || strings.Contains(value.AsString(), "${") { // which a client fills in
		return Computed
	}
	return value.AsString()
}

func (b block) text(name, otherwise string) string {
	if value := b.value(name); !value.IsNull() {
		return asText(value)
	}
	return otherwise
}

// number is 0 for one that is computed, which is so never held against a job.
func (b block) number(name string, otherwise int) int {
	n, _ := strconv.Atoi(b.text(name, strconv.Itoa(otherwise)))
	return min(max(n, 0), 1<<30)
}

// list has Computed for each item that is, or for the whole.
func (b block) list(name string) (items []string) {
	if !b.has(name) {
		return nil
	}
	if written, diagnostics := hcl.ExprList(b.body.Attributes[name].Expr); !diagnostics.HasErrors() {
		for _, item := range written {
			items = append(items, asText(evaluate(item, b.scope)))
		}
		return items
	}
	value := b.value(name)
	if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
		return []string{Computed}
	}
	for _, item := range value.AsValueSlice() {
		items = append(items, asText(item))
	}
	return items
}

// interpolated is text in which a reference to the node, such as ${attr.cpu.arch}, stays as it is written.
func (b block) interpolated(name string) string {
	if !b.has(name) {
		return ""
	}
	parts := []hclsyntax.Expression{b.body.Attributes[name].Expr}
	switch template := parts[0].(type) {
	case *hclsyntax.TemplateWrapExpr:
		parts[0] = template.Wrapped
	case *hclsyntax.TemplateExpr:
		parts = template.Parts
	}
	var text strings.Builder
	for _, part := range parts {
		value, err := convert.Convert(evaluate(part, b.scope), cty.String)
		if err == nil && value.IsKnown() && !value.IsNull() {
			text.WriteString(value.AsString())
		} else {
			text.WriteString(reference(part))
		}
	}
	return text.String()
}

// nodeRoots begin a reference to the node: the three that Nomad knows, and those that people write when they leave attr out.
var nodeRoots = []string{"attr", "meta", "node", "consul", "cpu", "driver", "kernel", "memory", "nomad", "os", "platform", "plugins", "unique", "vault"}

func reference(expression hclsyntax.Expression) string {
	traversal, isReference := expression.(*hclsyntax.ScopeTraversalExpr)
	if !isReference || !slices.Contains(nodeRoots, traversal.Traversal.RootName()) {
		return Computed
	}
	names := []string{traversal.Traversal.RootName()}
	for _, step := range traversal.Traversal[1:] {
		attribute, isName := step.(hcl.TraverseAttr)
		if !isName {
			return Computed
		}
		names = append(names, attribute.Name)
	}
	return "${" + strings.Join(names, ".") + "}"
}

func (b block) attributeNames() []string { return slices.Sorted(maps.Keys(b.body.Attributes)) }
