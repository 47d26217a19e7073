// Package deploy drives the engine over synthesized stacks,
// and refuses beforehand what would fail or do harm half-way.
package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/engine"
)

// Step is one run of the engine on one stack.
type Step struct {
	// Verb is "deploy", "destroy" or "plan".
	Verb  string
	Stack string
}

// A Runner runs the command of a step, and decides where its output goes.
type Runner func(ctx context.Context, step Step, cmd *exec.Cmd) error

// An Approver shows a plan, and returns an error unless it may be applied.
type Approver func(ctx context.Context, step Step, plan string) error

// Driver deploys and destroys one platform.
type Driver struct {
	Platform *config.Platform
	// Invalid says that Platform has mistakes, and serves only to destroy.
	Invalid bool
	// Places are those that Stacks were synthesized with.
	Places app.Places
	// Stacks are in deploy order. A destroy synthesizes its own.
	Stacks []app.Stack
	// Synthesize runs a synthesis, and sees to Node.
	Synthesize func(func() error) error

	Engine  engine.Engine
	Connect guard.Connect
	Run     Runner
	// Approve, if set, is asked about each plan that changes anything, one at a time. Out, if set, is shown the others.
	Approve Approver
	Out     io.Writer
	// Journal, if set, is told of each apply. It returns what to call once the engine has ended by itself.
	Journal func(ctx context.Context, stack string) (ended func(finished bool) error, _ error)
	// Applied holds the plans that have been applied to their end.
	Applied plan.Summary

	// review, if set, sees each stack's plan before anything else does, and may refuse it.
	review    func(plan.Stack) error
	approving sync.Mutex
}

func (d *Driver) open(ctx context.Context) (*guard.Platform, error) {
	platform, err := guard.Open(ctx, d.Places.OutDir, d.Connect)
	if err != nil {
		return nil, err
	}
	platform.Plan = func(ctx context.Context, name string) (*tfjson.Plan, error) {
		// One that cannot be planned yet, perhaps for what this deploy mends, is judged in its turn.
		planned, _ := PlanForGuard(ctx, d.Engine, platform.Stack(name).Wanted.Dir)
		return planned, ctx.Err()
	}
	return platform, nil
}

// Check returns what the guard finds in a deploy of the named stack, or of every stack if the name is empty.
func (d *Driver) Check(ctx context.Context, name string) (guard.Findings, error) {
	platform, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	return platform.CheckDeploy(ctx, name)
}

// Deploy deploys the named stack, or every stack in order if the name is empty.
func (d *Driver) Deploy(ctx context.Context, name string) error {
	stacks, err := Choose(d.Stacks, name)
	if err != nil {
		return err
	}
	platform, err := d.open(ctx)
	if err != nil {
		return err
	}
	if missing := d.missingUpstream(platform, name); len(missing) > 0 {
		return fmt.Errorf("stack %s needs stacks that are not deployed: %s; deploy those first, or name no stack to deploy all in order",
			name, strings.Join(missing, ", "))
	}
	findings, err := platform.CheckDeploy(ctx, name)
	if err := errors.Join(err, findings.Err("nothing was deployed")); err != nil {
		return err
	}
	if err := d.checkLaterPlans(ctx, platform, stacks[1:]); err != nil {
		return err
	}
	follows := func(name, other string) bool { return needs(d.Stacks, name, other) }
	return sideBySide(stacks, follows, func(stack app.Stack, stopped *atomic.Bool) error {
		if err := d.checkAPI(ctx, stack); err != nil {
			return err
		}
		return d.apply(ctx, Step{"deploy", stack.Name}, stack, findings, stopped)
	})
}

// checkLaterPlans finds what only the providers know, such as a replacement, before the first stack is touched.
func (d *Driver) checkLaterPlans(ctx context.Context, platform *guard.Platform, stacks []app.Stack) error {
	var summary plan.Summary
	for _, stack := range stacks {
		if !slices.ContainsFunc(platform.Stack(stack.Name).State.Resources, plan.MayBlock) {
			continue
		}
		// One that cannot be planned yet, perhaps for what this deploy mends, is judged in its turn.
		if planned, err := d.preview(ctx, stack); err == nil {
			summary = append(summary, planned)
		}
	}
	if err := summary.Blocked(); err != nil {
		return fmt.Errorf("nothing was deployed: %w", err)
	}
	return ctx.Err()
}

// missingUpstream names the stacks that one needs and that are not deployed. A retired one is not needed.
func (d *Driver) missingUpstream(platform *guard.Platform, name string) (missing []string) {
	for _, stack := range d.Stacks {
		if needs(d.Stacks, name, stack.Name) && !slices.Contains(d.Platform.Retire, stack.Name) && !platform.Stack(stack.Name).State.Deployed() {
			missing = append(missing, stack.Name)
		}
	}
	return missing
}

// Outputs returns a deployed stack's outputs, each in JSON.
func (d *Driver) Outputs(ctx context.Context, stack app.Stack) (map[string]json.RawMessage, error) {
	platform, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	return platform.Stack(stack.Name).State.Outputs, nil
}

// Plan plans a stack that is deployed. Its step fails if anything would change.
func (d *Driver) Plan(ctx context.Context, stack app.Stack) error {
	return d.Run(ctx, Step{"plan", stack.Name}, d.Engine.Command(stack.Dir, "plan", "-detailed-exitcode"))
}
