package preflight

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Finding is one mistake at one resource.
type Finding struct {
	// Rule is the ID of its Rule.
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Path is the construct path, which begins with the stack.
	Path    string `json:"path"`
	Stack   string `json:"stack"`
	Address string `json:"address"`
	// File is relative to the output folder.
	File string `json:"file"`
	Line int    `json:"line"`

	Problem string `json:"problem"`
	// Consequence is what would happen on AWS.
	Consequence string `json:"consequence"`
	Remedy      string `json:"remedy"`
	// Waived is the reason of the waiver that covers it, if one does.
	Waived string `json:"waived,omitempty"`
}

// String writes the finding for people: on three lines, or on one if it is waived.
func (f Finding) String() string {
	if f.Waived != "" {
		return fmt.Sprintf("waived %s at %s: %s", f.Rule, f.Path, f.Waived)
	}
	return fmt.Sprintf("%s %s at %s: %s\n  On AWS: %s\n  Remedy: %s", f.Severity, f.Rule, f.Path, f.Problem, f.Consequence, f.Remedy)
}

// Report is the result of a Check.
type Report struct {
	// Findings are in the order of Rules.
	Findings []Finding `json:"findings"`
	// UnusedWaivers cover no finding.
	UnusedWaivers []Waiver `json:"unusedWaivers,omitempty"`
}

// Of returns the findings of a severity that are not waived.
func (r Report) Of(severity Severity) []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != severity || f.Waived != "" })
}

// Err describes the errors that are not waived, or returns nil if there are none.
func (r Report) Err() error {
	var texts []string
	for _, finding := range r.Of(Error) {
		texts = append(texts, finding.String())
	}
	if len(texts) == 0 {
		return nil
	}
	return errors.New(strings.Join(texts, "\n"))
}
