package deploy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/engine"
)

// apply plans a stack, judges and shows the plan, and applies that very plan. The engine refuses it if the state has changed since.
func (d *Driver) apply(ctx context.Context, step Step, stack app.Stack, findings guard.Findings, stopped *atomic.Bool) error {
	var flags []string
	if step.Verb == "destroy" {
		flags = []string{"-destroy"}
	}
	file := filepath.Join(stack.Dir, "drydock.tfplan")
	defer os.Remove(file) // it holds the state's secrets
	planned, err := planInto(ctx, d.Engine, stack, file, flags...)
	if err != nil {
		return err
	}
	summary := plan.Summary{planned}
	summary.Annotate(findings, d.Platform.Resolve().Renamed)
	if err := summary.Blocked(); err != nil {
		return fmt.Errorf("stack %s was not touched: %w", stack.Name, err)
	}
	if err := d.approve(ctx, step, summary, stopped); err != nil {
		return err
	}
	err = d.Run(ctx, step, d.Engine.Command(stack.Dir, "apply", file))
	if _, unsaved := os.Stat(filepath.Join(stack.Dir, "errored.tfstate")); err != nil && unsaved == nil {
		_, advice := guard.Open(context.WithoutCancel(ctx), filepath.Dir(filepath.Dir(stack.Dir)), d.Connect)
		return errors.Join(err, advice)
	}
	return err
}

func (d *Driver) approve(ctx context.Context, step Step, summary plan.Summary, stopped *atomic.Bool) error {
	d.approving.Lock()
	defer d.approving.Unlock()
	switch changed := summary[0].Changed(); {
	case stopped.Load():
		return errStopped
	case changed && d.Approve != nil:
		err := d.Approve(ctx, step, summary.String())
		if err != nil {
			stopped.Store(true) // before the next stack is asked about
		}
		return err
	case changed && d.Out != nil:
		fmt.Fprint(d.Out, summary.String())
	case d.Out != nil:
		fmt.Fprintf(d.Out, "%s: No changes.\n", step.Stack)
	}
	return nil
}

var errUnplanned = errors.New("cannot plan")

// planInto saves a stack's plan in a file, and sums it up.
func planInto(ctx context.Context, e engine.Engine, stack app.Stack, file string, flags ...string) (plan.Stack, error) {
	full, err := e.Plan(ctx, stack.Dir, file, flags...)
	if full != nil {
		planned := plan.Read(stack.Name, full)
		if planned.Partial = err != nil; err == nil || len(plan.Summary{planned}.Losses()) > 0 {
			return planned, nil
		}
	}
	return plan.Stack{}, fmt.Errorf("%w stack %s:\n%w", errUnplanned, stack.Name, err)
}
