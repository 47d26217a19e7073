package preflight

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
)

// OptionRule stands for a rule's ID in a finding of the configuration's reader. It cannot be waived.
const OptionRule = "option"

// Finding is one mistake, at a resource or in an option.
type Finding struct {
	// Rule is the ID of its Rule, or OptionRule.
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	// Path is the construct path, which begins with the stack.
	Path    string `json:"path"`
	Stack   string `json:"stack"`
	Address string `json:"address"`
	// Option is its place in the configuration, such as nodeGroups.gpu.userData, if one was read.
	Option string `json:"option,omitempty"`
	// File is the configuration if Option is set, a root module's if Source is, and otherwise a stack's, relative to the output folder.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column,omitempty"`
	Source bool   `json:"source,omitempty"`
	// CalledFrom is the root module's call that leads to a resource of a child module, as file:line.
	CalledFrom string `json:"calledFrom,omitempty"`
	// Setting and Value say which of the settings that the resource hands on is meant, where a rule reads those.
	Setting string `json:"setting,omitempty"`
	Value   string `json:"value,omitempty"`

	Problem string `json:"problem"`
	// Consequence is what would happen on AWS.
	Consequence string `json:"consequence"`
	Remedy      string `json:"remedy"`
	// Waived is the reason of the waiver that covers it, if one does.
	Waived string `json:"waived,omitempty"`
}

// String writes the finding for people: on a few lines, or on one if it is waived.
func (f Finding) String() string {
	if f.Waived != "" {
		return fmt.Sprintf("waived %s at %s: %s", f.Rule, f.Path, f.Waived)
	}
	if f.Rule == OptionRule {
		place := fault.Fault{File: f.File, Line: f.Line, Column: f.Column, Warning: f.Severity == Warning, Remedy: f.Remedy}
		place.Problem = strings.TrimPrefix(f.Option+": ", ": ") + f.Problem
		return place.String()
	}
	where := ""
	if f.Option != "" {
		where = fmt.Sprintf("\n  In: %s:%d:%d, %s", f.File, f.Line, f.Column, f.Option)
	} else if f.Source && f.File != "" {
		where = strings.TrimSuffix(fmt.Sprintf("\n  In: %s:%d, called from %s", f.File, f.Line, f.CalledFrom), ", called from ")
	}
	return fmt.Sprintf("%s %s at %s: %s%s\n  On AWS: %s\n  Remedy: %s", f.Severity, f.Rule, f.Path, f.Problem, where, f.Consequence, f.Remedy)
}

// Report is the result of a Check.
type Report struct {
	// Findings are in the order of Rules.
	Findings []Finding `json:"findings"`
	// UnusedWaivers cover no finding.
	UnusedWaivers []Waiver `json:"unusedWaivers,omitempty"`
	// Applied counts the rules that had something to judge, and Undecided says which of them could not judge all of it.
	Applied   int         `json:"applied"`
	Undecided []Undecided `json:"undecided,omitempty"`
	// Unevaluated says which parts of a root module or a plan the rules could not see.
	Unevaluated []string `json:"unevaluated,omitempty"`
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
