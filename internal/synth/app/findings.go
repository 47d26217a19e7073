package app

import (
	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/preflight"
)

// Preflight judges a platform's output, and places each finding in the configuration.
func Preflight(dir string, p *config.Platform) (preflight.Report, error) {
	report, err := preflight.Check(dir, p.Waivers...)
	if len(report.Findings) > 0 {
		locate := p.Resolve().Locate
		for i, finding := range report.Findings {
			report.Findings[i] = locate(finding)
		}
	}
	return report, err
}

// Findings gives the faults of options the form of preflight's findings.
func Findings(faults fault.List) []preflight.Finding {
	findings := []preflight.Finding{}
	for _, f := range faults {
		finding := preflight.Finding{
			Rule: preflight.OptionRule, Severity: preflight.Error, Path: f.Path.String(), Option: f.Path.String(), File: f.File, Line: f.Line, Column: f.Column,
		}
		if finding.Problem, finding.Remedy = f.Sentences(); f.Warning {
			finding.Severity = preflight.Warning
		}
		findings = append(findings, finding)
	}
	return findings
}
