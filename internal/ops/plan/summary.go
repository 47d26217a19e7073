package plan

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/input/place"
	"github.com/drydock/drydock/internal/ops/guard"
)

// Summary is the plans of a platform's stacks, in deploy order.
type Summary []Stack

// Changed reports whether a deploy of the stack would do anything.
func (s Stack) Changed() bool { return len(s.Changes) > 0 || s.OutputsChanged }

var actions = []Action{Import, Create, Update, Replace, Destroy, Forget}

// String gives a line for each stack and for each change. New resources are only counted where there are many.
func (all Summary) String() string {
	const mostCreations = 10
	var text strings.Builder
	for _, s := range all {
		fmt.Fprintf(&text, "%s: %s\n", s.Name, s.Heading())
		for _, action := range actions {
			if changes := s.with(action); action != Create || len(changes) <= mostCreations {
				for _, change := range changes {
					fmt.Fprintf(&text, "  %-8s %s (%s)%s\n", action, change.Place, change.Address, change.remarks())
					for _, attribute := range change.Attributes {
						fmt.Fprintf(&text, "%13s%s\n", "", attribute)
					}
				}
			}
		}
	}
	return text.String()
}

func (s Stack) with(action Action) []Change {
	return slices.DeleteFunc(slices.Clone(s.Changes), func(c Change) bool { return c.Action != action })
}

// Heading counts the changes, or says what the stack waits for.
func (s Stack) Heading() string {
	if len(s.Waiting) > 0 {
		return "waiting for " + strings.Join(s.Waiting, ", ")
	}
	var counts []string
	for _, action := range actions {
		if n := len(s.with(action)); n > 0 {
			counts = append(counts, fmt.Sprintf("%d to %s", n, action))
		}
	}
	if s.OutputsChanged {
		counts = append(counts, "new outputs")
	}
	if len(counts) == 0 {
		counts = []string{"no changes"}
	}
	heading := strings.Join(counts, ", ")
	if s.Partial {
		heading += "; the engine stopped at a protected resource"
	}
	if len(s.Follows) > 0 {
		heading += "; more may follow from the new outputs of " + strings.Join(s.Follows, ", ")
	}
	return heading
}

func (c Change) remarks() (text string) {
	if c.Imported && c.Action != Import {
		text += ", once imported"
	}
	if c.Drift {
		text += ", which undoes a change made by hand"
	}
	if len(c.Forcing) > 0 {
		text += ", forced by " + strings.Join(c.Forcing, ", ")
	}
	if c.Effect != "" && c.Loses == "" {
		text += ": " + c.Effect
	}
	if c.Loses != "" {
		text += ": LOSES the " + c.Loses
	}
	return text
}

// Losses names the clusters and the data that would be lost, and the imports that would not keep what they import.
func (all Summary) Losses() (losses []string) {
	for _, s := range all {
		for _, c := range s.Changes {
			if c.Loses != "" || c.Imported && c.Action == Replace {
				losses = append(losses, fmt.Sprintf("%s: %s %s%s", c.Place, c.Action, c.Address, c.remarks()))
			}
		}
	}
	return losses
}

// Refusals says what would fail half-way.
func (all Summary) Refusals() (refusals []string) {
	for _, s := range all {
		for _, refusal := range s.Refusals {
			refusals = append(refusals, s.Name+": "+refusal)
		}
	}
	return append(refusals, all.newerNodes()...)
}

// Annotate marks the losses that the guard has found, and gives renamed entries their new places.
func (all Summary) Annotate(findings guard.Findings, renamed map[string]string) {
	for _, s := range all {
		for i := range s.Changes {
			change := &s.Changes[i]
			for _, finding := range findings {
				if finding.Stack == s.Name && finding.Address == change.Address && change.Loses == "" {
					change.Loses = finding.Loses
				}
			}
			for old, now := range renamed {
				if place.Within(change.Place, old) {
					change.Place = now + strings.TrimPrefix(change.Place, old)
					break
				}
			}
		}
	}
}

// Blocked says why a deploy would stop half-way, or is nil.
func (all Summary) Blocked() error {
	var errs []error
	if protected := slices.DeleteFunc(slices.Clone(all), func(s Stack) bool { return !s.Partial }); len(protected) > 0 {
		errs = append(errs, fmt.Errorf("this plan would replace what is protected by prevent_destroy:\n  %s\n"+
			"Undo the change that forces it. If you mean it, first deploy `protect: false` in that section", strings.Join(protected.Losses(), "\n  ")))
	}
	if refusals := all.Refusals(); len(refusals) > 0 {
		errs = append(errs, fmt.Errorf("this plan would fail:\n  %s", strings.Join(refusals, "\n  ")))
	}
	return errors.Join(errs...)
}

// Err is nil if the plans lose nothing and would not be refused.
func (all Summary) Err() error {
	var lost error
	if losses := slices.DeleteFunc(slices.Clone(all), func(s Stack) bool { return s.Partial }).Losses(); len(losses) > 0 {
		lost = fmt.Errorf("this plan loses what cannot be made again:\n  %s\nIf you did not mean that, undo the change that forces it",
			strings.Join(losses, "\n  "))
	}
	return errors.Join(lost, all.Blocked())
}
