package rootmodule

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// visit shows every node of a file's expressions to a function, which may return edits in the node's own positions.
func (f *file) visit(see func(hclsyntax.Node) []edit) {
	editsIn := func(root hclsyntax.Node) (edits []edit) {
		_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
			edits = append(edits, see(node)...)
			return nil
		})
		return edits
	}
	if !f.isJSON() {
		f.edits = append(f.edits, editsIn(f.syntax)...)
		return
	}
	var descend func(hcl.Expression)
	descend = func(value hcl.Expression) {
		items, _ := hcl.ExprList(value) // it has none unless it is a list
		pairs, _ := hcl.ExprMap(value)
		for _, pair := range pairs {
			items = append(items, pair.Value)
		}
		for _, item := range items {
			descend(item)
		}
		if text, isText := f.templateIn(value); isText {
			if template, problems := hclsyntax.ParseTemplate([]byte(text), f.shown, hcl.InitialPos); !problems.HasErrors() {
				if edits := editsIn(template); len(edits) > 0 {
					f.replace(value.Range(), jsonText(applied(text, edits)))
				}
			}
		}
	}
	for _, m := range f.top.members {
		descend(m.value)
	}
}

// WrapArguments puts some HCL before and after the first argument in each call of these functions. Save before any other edit.
func (f *Folder) WrapArguments(functions []string, before, after string) {
	for _, file := range f.files {
		file.visit(func(node hclsyntax.Node) []edit {
			call, isCall := node.(*hclsyntax.FunctionCallExpr)
			if !isCall || len(call.Args) == 0 || !slices.Contains(functions, strings.TrimPrefix(call.Name, "core::")) {
				return nil
			}
			start, end := call.OpenParenRange.End.Byte, call.Args[0].Range().End.Byte
			return []edit{{start, start, before}, {end, end, after}}
		})
	}
}

// pathsNamed returns what may be relative paths out of a folder, as far as each is spelt out.
func (f *Folder) pathsNamed() (paths []string) {
	for _, file := range f.files {
		file.visit(func(node hclsyntax.Node) []edit {
			template, isTemplate := node.(*hclsyntax.TemplateExpr)
			if !isTemplate {
				return nil
			}
			for i, part := range template.Parts[:min(2, len(template.Parts))] {
				text, _ := asText(part, nil)
				if text = strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/"); strings.HasPrefix(text, "../") {
					if i < len(template.Parts)-1 {
						text = text[:strings.LastIndex(text, "/")]
					}
					paths = append(paths, text)
				}
			}
			return nil
		})
	}
	return paths
}
