package deploy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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
	if d.review != nil {
		if err := d.review(planned); err != nil {
			return err
		}
	}
	summary := plan.Summary{planned}
	summary.Annotate(findings, d.Platform.Resolve().Renamed)
	if err := summary.Blocked(); err != nil {
		return fmt.Errorf("stack %s was not touched: %w", stack.Name, err)
	}
	if err := d.approve(ctx, step, summary, stopped); err != nil {
		return err
	}
	if err = d.runNoted(ctx, step, d.Engine.Command(stack.Dir, "apply", file)); err == nil {
		d.approving.Lock()
		defer d.approving.Unlock()
		d.Applied = append(d.Applied, planned)
	}
	if _, unsaved := os.Stat(filepath.Join(stack.Dir, "errored.tfstate")); err != nil && unsaved == nil {
		_, advice := guard.Open(context.WithoutCancel(ctx), filepath.Dir(filepath.Dir(stack.Dir)), d.Connect)
		return errors.Join(err, advice)
	}
	return err
}

// runNoted leaves the journal's note if the engine is killed, and so cannot save what it has made.
func (d *Driver) runNoted(ctx context.Context, step Step, cmd *exec.Cmd) error {
	if d.Journal == nil {
		return d.Run(ctx, step, cmd)
	}
	ended, err := d.Journal(ctx, step.Stack)
	if err != nil {
		return fmt.Errorf("stack %s was not touched: %w", step.Stack, err)
	}
	const failedStatus = 1 // a crash has another
	if err = d.Run(ctx, step, cmd); cmd.ProcessState != nil && !slices.Contains([]int{0, failedStatus}, cmd.ProcessState.ExitCode()) {
		return err
	}
	return errors.Join(err, ended(err == nil))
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
