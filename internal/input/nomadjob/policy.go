package nomadjob

import (
	"encoding/json"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/drydock/drydock/internal/input/check"
)

var (
	policyBlocks = []string{"agent", "host_volume", "namespace", "node", "node_pool", "operator", "plugin", "quota", "sentinel"}
	policyLevels = []string{"deny", "list", "read", "scale", "write"}
)

// ReviewPolicy finds the slips in an ACL policy's rules. Nomad reads them as HCL 1 or JSON, so what HCL 2 cannot read is only a warning.
func ReviewPolicy(text []byte) (problems []Problem) {
	if json.Valid(text) {
		return nil
	}
	parsed, diagnostics := hclsyntax.ParseConfig(text, "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		first := diagnostics[0]
		return []Problem{{Line: first.Subject.Start.Line, What: "may not be HCL: " + first.Summary, Remedy: "correct it, or Nomad will refuse it", Warning: true}}
	}
	body := parsed.Body.(*hclsyntax.Body)
	if len(body.Blocks) == 0 && len(body.Attributes) == 0 {
		return []Problem{{Line: 1, What: "has no rule", Remedy: `add one, such as namespace "default" { policy = "read" }`}}
	}
	for _, b := range body.Blocks {
		rule := block{line: b.TypeRange.Start.Line, body: b.Body, scope: &hcl.EvalContext{}}
		if !slices.Contains(policyBlocks, b.Type) {
			problems = append(problems, Problem{Line: rule.line, What: "has a rule for " + b.Type + ", which Nomad does not know", Remedy: check.Choose(b.Type, policyBlocks)})
		} else if level := rule.text("policy", "read"); isOther(level, policyLevels...) {
			problems = append(problems, Problem{Line: rule.at("policy"), What: "grants " + level + ", which is no level of access", Remedy: check.Choose(level, policyLevels)})
		}
	}
	return problems
}
