// Package verify reads a deployed platform back as a rehearsal does, tries it, and reports on both.
package verify

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/ops/smoke"
	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/sys/anonymous"
)

// Report can be published: it holds no account id, no name that the user chose, and no address.
type Report struct {
	Passed     bool    `json:"passed"`
	Drydock    string  `json:"drydock"`
	Region     string  `json:"region"`
	Kubernetes string  `json:"kubernetes,omitempty"`
	Checks     []Check `json:"checks"`
}

// Check is the read-back of one stack, or one smoke test.
type Check struct {
	Name string `json:"name"`
	// Result is passed, failed or skipped.
	Result string `json:"result"`
	// Facts counts the comparisons of a read-back.
	Facts    int      `json:"facts,omitempty"`
	Problems []string `json:"problems,omitempty"`
}

const passed, failed, skipped = "passed", "failed", "skipped"

// Run tells out, in full, what it finds as it goes.
func Run(ctx context.Context, subject smoke.Subject, out io.Writer) (report Report, err error) {
	p := subject.Config
	if subject.States, err = subject.Platform.States(ctx); err != nil {
		return report, err
	}
	for _, name := range p.Resolve().StackNames() {
		if stackgraph.IsOwn(name) && p.Resolve().Needs(name) && !subject.States[name].Deployed() {
			return report, fmt.Errorf("stack %s is not deployed, so there is nothing to verify yet", name)
		}
	}
	if report.Region = p.Region; p.Cluster != nil {
		report.Kubernetes = p.Cluster.Version
	}
	if report.Checks, err = readBack(ctx, subject, out); err != nil {
		return report, err
	}
	for _, test := range smoke.Tests(subject) {
		if ctx.Err() == nil {
			report.Checks = append(report.Checks, try(ctx, test, out))
		}
	}
	report.Passed = !slices.ContainsFunc(report.Checks, func(c Check) bool { return c.Result == failed })
	return report, ctx.Err()
}

func readBack(ctx context.Context, s smoke.Subject, out io.Writer) (checks []Check, err error) {
	if s.Config.Resolve().Adopted { // whose resources its options do not describe
		return []Check{tell(out, Check{Name: "read back", Result: skipped}, "an adopted cluster", nil)}, nil
	}
	subject := readback.Subject{Platform: s.Config, AWS: s.AWS, Outputs: map[string]map[string]json.RawMessage{}}
	for name, state := range s.States {
		subject.Outputs[name] = state.Outputs
	}
	if s.Config.Cluster != nil {
		if subject.Kubernetes, err = s.Kubernetes(ctx); err != nil {
			return nil, err
		}
	}
	results := readback.Read(ctx, subject)
	for _, stack := range stackgraph.Names() {
		check, told := Check{Name: "read back " + stack, Result: passed}, []string{}
		for _, result := range results {
			if stackgraph.Kind(result.Stack) != stack {
				continue
			}
			check.Facts, check.Problems = check.Facts+result.Facts, append(check.Problems, result.Anonymous...)
			for _, problem := range result.Problems {
				if result.Overridden {
					problem += ", perhaps by an override"
				} else {
					check.Result = failed
				}
				told = append(told, result.Part+": "+problem)
			}
		}
		if check.Facts+len(told) > 0 {
			checks = append(checks, tell(out, check, fmt.Sprintf("%d facts", check.Facts), told))
		}
	}
	return checks, nil
}

func try(ctx context.Context, test smoke.Test, out io.Writer) Check {
	switch err := test.Run(ctx); {
	case err == nil:
		return tell(out, Check{Name: test.Kind, Result: passed}, test.Of, nil)
	case errors.Is(err, smoke.ErrNothingToTry):
		return tell(out, Check{Name: test.Kind, Result: skipped}, test.Of, []string{err.Error()})
	default:
		return tell(out, Check{Name: test.Kind, Result: failed, Problems: []string{anonymous.Error(err)}}, test.Of, []string{err.Error()})
	}
}

func tell(out io.Writer, check Check, detail string, problems []string) Check {
	fmt.Fprintf(out, "%-8s %s\n", check.Result, strings.TrimSuffix(check.Name+": "+detail, ": "))
	for _, problem := range problems {
		fmt.Fprintf(out, "%11s%s\n", "", strings.ReplaceAll(problem, "\n", "\n           "))
	}
	return check
}
