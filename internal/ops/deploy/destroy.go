package deploy

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// teardown is the stacks that the configuration or the state has, synthesized for a destroy.
type teardown struct {
	places   app.Places
	platform *guard.Platform
	// all has every stack that a platform can have, for their order.
	all, stacks []app.Stack
	findings    guard.Findings
	lifts       []app.Lift
}

// Destroy destroys the named stack, or every stack in reverse order if the
// name is empty. It returns the stacks that had anything to destroy.
func (d *Driver) Destroy(ctx context.Context, name string) (destroyed []string, _ error) {
	places := d.Places
	places.OutDir += ".destroy"
	t, err := d.survey(ctx, places)
	if err != nil {
		return nil, err
	}
	chosen, err := Choose(t.stacks, name)
	if err != nil {
		return nil, err
	}
	if err := d.checkDestroy(ctx, t, namesOf(chosen)); err != nil {
		return nil, err
	}
	if len(t.lifts) > 0 {
		if err := d.synthTeardown(t, namesOf(t.all)); err != nil {
			return nil, err
		}
	}
	// The others must be left alone: with its upstream gone, a stack cannot even be planned.
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(stack app.Stack) bool { return !t.platform.Stack(stack.Name).State.Deployed() })
	slices.Reverse(chosen)
	var mu sync.Mutex
	outlives := func(name, other string) bool { return needs(t.all, other, name) }
	err = sideBySide(chosen, outlives, func(stack app.Stack, stopped *atomic.Bool) error {
		if err := d.apply(ctx, Step{"destroy", stack.Name}, stack, t.findings, stopped); err != nil {
			if _, configured := d.Platform.Modules[stack.Name]; configured && errors.Is(err, errUnplanned) {
				return fmt.Errorf("%w\nTo destroy it by its state alone, remove its entry under `modules`", err)
			}
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		destroyed = append(destroyed, stack.Name)
		return nil
	})
	return destroyed, err
}

// PrepareDestroy writes the stacks for `cdktf destroy`, unless those that match its patterns may not be destroyed.
func (d *Driver) PrepareDestroy(ctx context.Context, patterns []string) error {
	places := d.Places
	places.OutDir += ".destroy" // so that a refusal leaves the CLI's folder as it is
	t, err := d.survey(ctx, places)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(namesOf(t.stacks), func(name string) bool {
		return len(t.stacks) > 1 && !slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, name) // a malformed one matches nothing
			return matches
		})
	})
	if err := d.checkDestroy(ctx, t, chosen); err != nil {
		return err
	}
	t.places = d.Places
	return d.synthTeardown(t, namesOf(t.stacks))
}

func (d *Driver) survey(ctx context.Context, places app.Places) (t *teardown, err error) {
	t = &teardown{places: places}
	resolved := d.Platform.Resolve()
	open := func(names []string) error {
		if err := d.synthTeardown(t, names); err != nil {
			return err
		}
		t.platform, err = guard.Open(ctx, places.OutDir, d.Connect)
		return err
	}
	if err := open(resolved.StackNames()); err != nil {
		return nil, err
	}
	if modules := t.platform.Dropped(); len(modules) > 0 {
		// They would read a cluster's state for their providers, and there may be none.
		names := slices.DeleteFunc(resolved.StackNames(), func(name string) bool {
			return name == stackgraph.Cluster && !t.platform.Stack(name).State.Deployed()
		})
		if err := open(append(names, modules...)); err != nil {
			return nil, err
		}
	}
	t.stacks = slices.DeleteFunc(slices.Clone(t.all), func(stack app.Stack) bool {
		return !resolved.Needs(stack.Name) && !slices.Contains(d.Platform.Retire, stack.Name) &&
			!t.platform.Stack(stack.Name).State.Deployed()
	})
	return t, nil
}

func (d *Driver) synthTeardown(t *teardown, names []string) error {
	return d.Synthesize(func() (err error) {
		t.all, err = app.SynthTeardown(d.Platform, t.places, names, t.lifts)
		return err
	})
}

// checkDestroy asks the guard. AWS's own protection is lifted by a deploy; where the configuration allows none, the destroy lifts it.
func (d *Driver) checkDestroy(ctx context.Context, t *teardown, names []string) (err error) {
	if t.findings, err = t.platform.CheckDestroy(ctx, names); err != nil {
		return err
	}
	deployable := sync.OnceValue(func() bool {
		return !d.Invalid && d.Synthesize(func() error { return app.Check(d.Platform) }) == nil
	})
	t.findings = slices.DeleteFunc(t.findings, func(f guard.Finding) bool {
		if !f.Undeployed || d.Platform.Resolve().Needs(f.Stack) && deployable() {
			return false
		}
		resources := t.platform.Stack(f.Stack).State.Resources
		held := resources[slices.IndexFunc(resources, func(r tfstate.Resource) bool { return r.Address() == f.Address })]
		t.lifts = append(t.lifts, app.Lift{Stack: f.Stack, Address: f.Address, Bucket: held.Text("bucket")})
		return true
	})
	return errors.Join(t.findings.Err("nothing was destroyed"), ctx.Err())
}
