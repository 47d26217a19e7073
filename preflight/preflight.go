// Package preflight names the mistakes in a synthesized cdktf output that
// `terraform validate` passes and AWS reveals half an hour into an apply.
//
// It reads only the Terraform JSON, so it judges any cdktf app, and it follows
// references inside stacks and across them. What only an apply can know is not guessed.
package preflight

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

type (
	block    = tfmodel.Block
	value    = tfmodel.Value
	platform = topology.Platform
	cluster  = topology.Cluster
	fleet    = topology.Fleet
	right    = topology.Right
)

// Severity says whether a finding stops a synthesis.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Rule is a kind of mistake.
type Rule struct {
	// ID never changes, so that waivers keep working.
	ID string
	// Analysis is reachability, order, identity, fit or settings.
	Analysis string
	// Severity is the most that a finding has. One is a warning where the apply may well succeed, or Drydock's facts may be out of date.
	Severity Severity
	// Summary says what the rule looks for, Consequence what would happen on AWS, and Remedy what to do.
	Summary, Consequence, Remedy string

	// A rule has one of these two.
	check func(*platform, reporter)
	read  func(*subject, faultReporter)
	// warn finds the forms of the mistake that are a race or a risk, and so only a warning.
	warn func(*platform, reporter)
	// scope says what the rule judges, and what of that it cannot decide.
	scope scope
}

// reporter records a finding. The problem is a sentence about the resource.
type reporter func(at *block, format string, arguments ...any)

// faultReporter records the faults in some settings of a resource. Each brings its own remedy.
type faultReporter func(at *block, faults fault.List)

// subject is a platform, with what several rules need of it and is costly to work out.
type subject struct {
	*platform
	charts func() []renderedChart
}

// Rules returns every rule, by analysis.
func Rules() []Rule {
	var all []Rule
	add := func(analysis string, groups ...[]Rule) {
		for _, rule := range slices.Concat(groups...) {
			rule.Analysis, rule.Severity = analysis, cmp.Or(rule.Severity, Error)
			all = append(all, rule)
		}
	}
	add("reachability", clusterReachRules, podReachRules, storageReachRules)
	add("order", nodeOrderRules, workloadOrderRules)
	add("identity", admissionRules, tokenRules, workloadIdentityRules, volumeKeyRules)
	add("fit", clusterFitRules, nodeFitRules, groupRules, networkFitRules, autoModeRules, fargateRules, karpenterRules, lustreFitRules, nomadRules, limitRules)
	add("fit", ipv6Rules, windowsRules, fargatePodRules, spotRules)
	add("settings", addonRules, cniRules, nodeSettingRules, arnRules, policyRules, chartRules, podSecurityRules)
	return all
}

// Check judges a cdktf output folder, such as cdktf.out. It fails only if the
// folder cannot be read or a waiver is malformed; mistakes are in the report.
func Check(dir string, waivers ...Waiver) (Report, error) {
	for _, waiver := range waivers {
		if err := waiver.Validate().Err(); err != nil {
			return Report{}, fmt.Errorf("a waiver is malformed: %w", err)
		}
	}
	p, err := topology.Read(dir)
	if err != nil {
		return Report{}, err
	}
	report := Report{Findings: []Finding{}}
	add := func(finding Finding) {
		if !slices.Contains(report.Findings, finding) {
			report.Findings = append(report.Findings, finding)
		}
	}
	reporterOf := func(rule Rule, severity Severity) reporter {
		rule.Severity = severity
		return func(at *block, format string, arguments ...any) {
			add(rule.finding(at, fmt.Sprintf(format, arguments...)))
		}
	}
	s := &subject{platform: p}
	s.charts = sync.OnceValue(s.renderCharts)
	for _, rule := range Rules() {
		report.count(rule, s)
		if rule.warn != nil {
			rule.warn(p, reporterOf(rule, Warning))
		}
		if rule.check != nil {
			rule.check(p, reporterOf(rule, rule.Severity))
			continue
		}
		rule.read(s, func(at *block, faults fault.List) {
			for _, f := range faults {
				add(rule.findingOf(at, f))
			}
		})
	}
	report.waive(waivers)
	return report, nil
}

func (r Rule) finding(at *block, problem string) Finding {
	finding := Finding{
		Rule: r.ID, Severity: r.Severity, Path: at.Path(), Stack: at.Stack.Name, Address: at.Address(), File: at.File(), Line: at.Line(),
		Problem: problem, Consequence: r.Consequence, Remedy: r.Remedy,
	}
	if at.Evaluated() {
		finding.Source, finding.CalledFrom = true, at.CalledFrom()
	}
	if at.Imported {
		finding.Severity = Warning // it exists, so AWS has not refused it, and its owner must not be locked out
	}
	return finding
}

func (r Rule) findingOf(at *block, f fault.Fault) Finding {
	problem, remedy := f.Sentences()
	if len(f.Path) > 0 {
		problem = f.Path.String() + ": " + problem
	}
	finding := r.finding(at, problem)
	finding.Setting, finding.Value, finding.Remedy = f.Path.String(), f.Value, remedy
	if f.Warning {
		finding.Severity = Warning
	}
	return finding
}
