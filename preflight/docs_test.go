package preflight_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/synth"
)

func TestRulesPage(t *testing.T) {
	var page strings.Builder
	page.WriteString("# Preflight rules\n\nGenerated from the code by `make snapshots`. [preflight.md](preflight.md) says how they run and how to waive one.\n")
	analysis := ""
	for _, rule := range preflight.Rules() {
		if rule.Analysis != analysis {
			analysis = rule.Analysis
			fmt.Fprintf(&page, "\n## %s\n\n| id | severity | finds | on AWS | remedy |\n|---|---|---|---|---|\n", strings.ToUpper(analysis[:1])+analysis[1:])
		}
		fmt.Fprintf(&page, "| `%s` | %s | %s | %s | %s |\n", rule.ID, rule.Severity, rule.Summary, rule.Consequence, rule.Remedy)
	}
	golden.File(t, synth.Root("docs", "rules.md"), page.String())
}
