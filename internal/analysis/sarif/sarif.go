// Package sarif writes preflight's report in the format that code review tools read.
package sarif

import (
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/drydock/drydock/preflight"
)

// Write writes SARIF 2.1.0. outDir holds the stacks' files, for the findings that are placed in those.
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
		if _, listed := positions[f.Rule]; !listed {
			positions[f.Rule] = len(positions)
			run.AddRule(f.Rule).WithDescription("An option is wrong or doubtful.")
		}
		region, file := sarif.NewRegion().WithStartLine(max(f.Line, 1)), filepath.ToSlash(f.File)
		if f.Column > 0 {
			region.WithStartColumn(f.Column)
		}
		if f.Stack != "" && f.Option == "" && !f.Source {
			file = path.Join(filepath.ToSlash(outDir), file)
		}
		sentences := slices.DeleteFunc([]string{strings.TrimPrefix(f.Path+": ", ": ") + f.Problem + ".", f.Consequence, f.Remedy}, func(s string) bool { return s == "" })
		place := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(file)).WithRegion(region)
		result := sarif.NewRuleResult(f.Rule).WithRuleIndex(positions[f.Rule]).WithLevel(string(f.Severity)).
			WithMessage(sarif.NewTextMessage(strings.Join(sentences, " "))).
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
