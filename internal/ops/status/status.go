// Package status says of each stack whether it is deployed, locked, behind its configuration, or changed by hand.
package status

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/ops/unsaved"
)

// Stack is the status of one.
type Stack struct {
	Name     string `json:"name"`
	Deployed bool   `json:"deployed"`
	// Dropped is set if it holds resources, and the configuration no longer has it.
	Dropped bool           `json:"dropped,omitempty"`
	Lock    *deployed.Lock `json:"lock,omitempty"`
	// Killed is when a deploy began that never ended.
	Killed time.Time `json:"killed,omitzero"`
	// Planned is false if what follows is not known.
	Planned bool `json:"planned"`
	// Pending are the changes that the configuration asks for, and Drift those that would undo what was done by hand.
	Pending    []plan.Change `json:"pending"`
	Drift      []plan.Change `json:"drift"`
	NewOutputs bool          `json:"newOutputs,omitempty"`
}

// Platform is its stacks, in deploy order.
type Platform []Stack

// Read takes from the state all that needs no plan.
func Read(ctx context.Context, p *deployed.Platform) (all Platform, _ error) {
	names, err := p.Stacks(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		state, stateErr := p.State(ctx, name)
		lock, lockErr := p.Lock(ctx, name)
		began, noteErr := unsaved.Since(ctx, p, name)
		if err := errors.Join(stateErr, lockErr, noteErr); err != nil {
			return nil, err
		}
		s := Stack{Name: name, Deployed: state.Deployed(), Lock: lock, Pending: []plan.Change{}, Drift: []plan.Change{}}
		if s.Dropped = !p.Config.Resolve().Needs(name); lock == nil {
			s.Killed = began
		}
		if !s.Dropped || state.Holds() {
			all = append(all, s)
		}
	}
	return all, nil
}

// Interrupted reports whether a deploy is under way or was killed. A plan would then describe a state that is out of date.
func (all Platform) Interrupted() bool {
	return slices.ContainsFunc(all, func(s Stack) bool { return s.Lock != nil || !s.Killed.IsZero() })
}

// Add takes in the plans that could be made.
func (all Platform) Add(summary plan.Summary) {
	for _, planned := range summary {
		i := slices.IndexFunc(all, func(s Stack) bool { return s.Name == planned.Name })
		if i < 0 || len(planned.Waiting) > 0 {
			continue
		}
		all[i].Planned, all[i].NewOutputs = true, planned.OutputsChanged
		for _, change := range planned.Changes {
			if change.Drift {
				all[i].Drift = append(all[i].Drift, change)
			} else {
				all[i].Pending = append(all[i].Pending, change)
			}
		}
	}
}

// Settled reports whether every stack is deployed, and just as the configuration says.
func (all Platform) Settled() bool {
	return !all.Interrupted() && !slices.ContainsFunc(all, func(s Stack) bool {
		return !s.Deployed || !s.Planned || s.Dropped || s.NewOutputs || len(s.Pending)+len(s.Drift) > 0
	})
}

func (all Platform) String() string {
	var text strings.Builder
	for _, s := range all {
		fmt.Fprintf(&text, "%s: %s\n", s.Name, s.heading())
		for _, change := range s.Drift {
			fmt.Fprintf(&text, "  %s (%s) %s\n", change.Place, change.Address, drift(change))
		}
		if s.Lock != nil {
			fmt.Fprintf(&text, "  %s\n", strings.ReplaceAll(s.Lock.String(), "\n", "\n  "))
		} else if !s.Killed.IsZero() {
			fmt.Fprintf(&text, "  the deploy of %s did not end. The next one names what that left\n", s.Killed.Format(time.DateTime+" MST"))
		}
	}
	return text.String()
}

func (s Stack) heading() string {
	if !s.Deployed {
		return "not deployed"
	}
	parts := []string{"deployed"}
	if s.Dropped {
		parts = append(parts, "no longer in the configuration")
	}
	if len(s.Pending) > 0 {
		parts = append(parts, fmt.Sprintf("changes pending: %d", len(s.Pending)))
	} else if s.NewOutputs {
		parts = append(parts, "new outputs pending")
	}
	if len(s.Drift) > 0 {
		parts = append(parts, fmt.Sprintf("changed by hand: %d", len(s.Drift)))
	}
	switch {
	case !s.Planned:
		parts = append(parts, "not compared with AWS")
	case len(parts) == 1:
		parts = append(parts, "up to date")
	}
	return strings.Join(parts, ", ")
}

func drift(change plan.Change) string {
	if change.Action == plan.Create {
		return "has been deleted"
	}
	var values []string
	for _, attribute := range change.Attributes {
		values = append(values, fmt.Sprintf("%s is %s, not %s", attribute.Name, attribute.From, attribute.To))
	}
	return "has changed: " + strings.Join(values, "; ")
}
