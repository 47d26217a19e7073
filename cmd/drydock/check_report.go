package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/preflight"
)

// printReport writes the findings of options where every command writes them, on standard error.
func printReport(out, stderr io.Writer, report preflight.Report, withDoubts bool) {
	stopped := false
	for _, f := range report.Findings {
		if f.Rule == preflight.OptionRule {
			stopped = stopped || f.Severity == preflight.Error
			fmt.Fprintln(stderr, f)
		} else {
			fmt.Fprintln(out, f)
		}
	}
	for _, waiver := range report.UnusedWaivers {
		fmt.Fprintln(out, app.UnusedWaiver(waiver))
	}
	if withDoubts && !stopped {
		printDoubts(out, report)
	}
	if failed, warned := len(report.Of(preflight.Error)), len(report.Of(preflight.Warning)); !stopped {
		fmt.Fprintf(out, "%d rules. Errors: %d. Warnings: %d. Waived: %d.\n", len(preflight.Rules()), failed, warned, len(report.Findings)-failed-warned)
	}
}

// printDoubts gives each reason once, with the rules that it leaves undecided.
func printDoubts(out io.Writer, report preflight.Report) {
	for _, gap := range report.Unevaluated {
		fmt.Fprintln(out, "unevaluated:", gap)
	}
	var reasons []string
	rules := map[string][]string{}
	for _, doubt := range report.Undecided {
		reason := doubt.Path + ": " + doubt.Why
		if rules[reason] == nil {
			reasons = append(reasons, reason)
		}
		rules[reason] = append(rules[reason], doubt.Rule)
	}
	for _, reason := range reasons {
		fmt.Fprintf(out, "undecided at %s\n  Rules: %s\n", reason, strings.Join(rules[reason], ", "))
	}
	fmt.Fprintf(out, "Decided %d of the %d rules that apply.\n", report.Applied-len(report.Undecided), report.Applied)
}
