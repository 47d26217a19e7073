package app

import (
	"fmt"
	"io"
	"os"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/preflight"
)

// enforcePreflight prints the warnings about an output folder, and returns its errors.
func enforcePreflight(dir string, p *config.Platform, warnings io.Writer) error {
	report, err := Preflight(dir, p)
	if err != nil {
		return err
	}
	if len(p.Modules) > 0 {
		report.UnusedWaivers = nil // one may be for a module, inside which a synthesis cannot see
	}
	if err := Enforce(report, warnings); err != nil {
		return fmt.Errorf("%w. Nothing was written", err)
	}
	return nil
}

// MistakeError holds the errors that preflight has found.
type MistakeError struct{ error }

func (e MistakeError) Unwrap() error { return e.error }

// Enforce prints a report's warnings, and returns its errors.
func Enforce(report preflight.Report, warnings io.Writer) error {
	mode := os.Getenv("DRYDOCK_PREFLIGHT")
	if mode != "" && mode != "warn" && mode != "error" {
		return fmt.Errorf("DRYDOCK_PREFLIGHT is %q; set it to warn or error, or leave it unset", mode)
	}
	if mode == "warn" {
		for i := range report.Findings {
			report.Findings[i].Severity = preflight.Warning
		}
	}
	for _, finding := range report.Of(preflight.Warning) {
		fmt.Fprintln(warnings, finding)
	}
	for _, waiver := range report.UnusedWaivers {
		fmt.Fprintln(warnings, UnusedWaiver(waiver))
	}
	if err := report.Err(); err != nil {
		return MistakeError{fmt.Errorf("%w\nTo accept a finding, add its id and a reason under `waivers`", err)}
	}
	return nil
}

// UnusedWaiver is the warning about a waiver that covers no finding.
func UnusedWaiver(waiver preflight.Waiver) string {
	return fmt.Sprintf("warning: the waiver of %s covers no finding; remove it, or correct its path", waiver.Rule)
}
