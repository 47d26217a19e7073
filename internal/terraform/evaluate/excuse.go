package evaluate

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// excusable are the errors of code that takes apart a value, such as a secret's JSON, for which it got a stand-in.
var excusable = []string{"Invalid index", "Unsupported attribute", "Error in function call", "Invalid function argument", "Attempt to index null value"}

// excuse makes each expression that failed on a stand-in yield one itself. It returns the problems that are the code's own.
func (s *session) excuse(code *rootmodule.Copy, problems []tfjson.Diagnostic) (own []tfjson.Diagnostic) {
	failed := map[string]map[hcl.Range]bool{}
	for _, problem := range problems {
		file, expression := failedExpression(code, problem)
		if expression == nil {
			own = append(own, problem)
			continue
		}
		if failed[file] == nil {
			failed[file] = map[hcl.Range]bool{}
		}
		if !failed[file][expression.Range()] {
			place := code.PlaceOf(problem.Range.Filename, problem.Range.Start.Line)
			s.result.Gaps = append(s.result.Gaps, place.String()+": this needs a value that only a real apply has ("+problem.Summary+"), and counts as unknown")
		}
		failed[file][expression.Range()] = true
	}
	for file, ranges := range failed {
		if s.wrapInTry(file, slices.Collect(maps.Keys(ranges))) != nil {
			return problems
		}
	}
	return own
}

// failedExpression returns the chain of calls and indexes that a problem lies in, or nil if no stand-in can be to blame.
func failedExpression(code *rootmodule.Copy, problem tfjson.Diagnostic) (file string, found hclsyntax.Expression) {
	// Objects have the attributes of their schema, or of their module, whatever their values.
	if problem.Range == nil || !slices.Contains(excusable, problem.Summary) || strings.HasPrefix(problem.Detail, "This object") {
		return "", nil
	}
	if file = problem.Range.Filename; !filepath.IsAbs(file) {
		file = filepath.Join(code.Dir(), file)
	}
	content, err := os.ReadFile(file)
	parsed, malformed := hclsyntax.ParseConfig(content, file, hcl.InitialPos)
	body, isHCL := parsed.Body.(*hclsyntax.Body)
	if err != nil || malformed.HasErrors() || !isHCL || !strings.HasPrefix(file, code.Into) {
		return "", nil
	}
	_ = hclsyntax.VisitAll(body, func(node hclsyntax.Node) hcl.Diagnostics { // outer nodes first
		if at := node.Range(); at.Start.Byte > problem.Range.Start.Byte || at.End.Byte < problem.Range.End.Byte {
			return nil
		}
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr, *hclsyntax.IndexExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.ScopeTraversalExpr, *hclsyntax.SplatExpr:
			if found == nil {
				found, _ = node.(hclsyntax.Expression)
			}
		default:
			found = nil
		}
		return nil
	})
	inRoot := filepath.Dir(file) == code.Dir()
	if found == nil || !slices.ContainsFunc(found.Variables(), func(reference hcl.Traversal) bool {
		return reference.RootName() != "path" && (reference.RootName() != "var" || !inRoot)
	}) {
		return "", nil
	}
	return file, found
}

// wrapInTry keeps every line where it is.
func (s *session) wrapInTry(file string, ranges []hcl.Range) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	insertions := map[int]string{}
	for _, at := range ranges {
		insertions[at.Start.Byte] += "try("
		insertions[at.End.Byte] = `, "` + s.ledger.Token() + `")` + insertions[at.End.Byte]
	}
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(insertions))) {
		content = slices.Insert(content, offset, []byte(insertions[offset])...)
	}
	return os.WriteFile(file, content, 0o600)
}
