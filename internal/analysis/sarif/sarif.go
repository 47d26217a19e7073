// Package sarif writes preflight's report in the format that code review tools read.
package sarif

import (
	"io"
	"path"
	"path/filepath"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/drydock/drydock/preflight"
)

// Write writes SARIF 2.1.0. Findings are placed in the stacks' files under outDir.
func Write(w io.Writer, report preflight.Report, outDir, version string) error {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("drydock").WithVersion(version)))
	positions := map[string]int{}
	for i, rule := range preflight.Rules() {
		positions[rule.ID] = i
		run.AddRule(rule.ID).WithDescription(rule.Summary).
			WithFullDescription(sarif.NewMultiformatMessageString().WithText(rule.Summary + " " + rule.Consequence)).
			WithHelp(sarif.NewMultiformatMessageString().WithText(rule.Remedy))
	}
	for _, f := range report.Findings {
		place := sarif.NewPhysicalLocation().
			WithArtifactLocation(sarif.NewSimpleArtifactLocation(path.Join(filepath.ToSlash(outDir), f.File))).
			WithRegion(sarif.NewRegion().WithStartLine(f.Line))
		result := sarif.NewRuleResult(f.Rule).WithRuleIndex(positions[f.Rule]).WithLevel(string(f.Severity)).
			WithMessage(sarif.NewTextMessage(strings.Join([]string{f.Path + ": " + f.Problem + ".", f.Consequence, f.Remedy}, " "))).
			AddLocation(sarif.NewLocationWithPhysicalLocation(place).AddLogicalLocation(sarif.NewLogicalLocation().WithFullyQualifiedName(f.Path)))
		if f.Waived != "" {
			result.AddSuppression(sarif.NewSuppression().WithKind("external").WithJustification(f.Waived))
		}
		run.AddResult(result)
	}
	log := sarif.NewReport()
	log.AddRun(run)
	return log.PrettyWrite(w)
}
