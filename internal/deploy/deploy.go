// Package deploy drives the cdktf CLI over synthesized stacks,
// and refuses beforehand what would fail or do harm half-way.
package deploy

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/app"
)

// Step is one run of a program on one stack.
type Step struct {
	// Verb is "deploy", "destroy" or "plan".
	Verb  string
	Stack string
}

// A Runner runs the command of a step, and decides where its output goes.
type Runner func(ctx context.Context, step Step, cmd *exec.Cmd) error

// Driver deploys and destroys one platform.
type Driver struct {
	Platform *config.Platform
	// ConfigFile, if set, is remembered, so that a later change of name or region in it is noticed.
	ConfigFile string
	// OutDir is the folder that was synthesized into.
	OutDir string
	// Stacks are in deploy order.
	Stacks []app.Stack

	// CDKTF and Engine are the programs to run, in the environment Env.
	CDKTF, Engine string
	Env           []string
	AutoApprove   bool
	// Together deploys and destroys stacks that do not need each other at the same time, and ends the others when one fails.
	Together bool
	// Direct runs the engine without the cdktf CLI, and asks for no approval.
	Direct bool
	Run    Runner
}

// Deploy deploys the named stack, or every stack in order if the name is empty.
func (d *Driver) Deploy(ctx context.Context, name string) error {
	stacks, err := d.choose(name)
	if err != nil {
		return err
	}
	if name != "" {
		if err := d.checkUpstream(ctx, name); err != nil {
			return err
		}
	}
	return d.deploy(ctx, stacks)
}

// Check returns the refusal that a deploy of every stack would begin with, or nil.
func (d *Driver) Check(ctx context.Context) error { return d.checkChanges(ctx, d.Stacks) }

func (d *Driver) deploy(ctx context.Context, stacks []app.Stack) error {
	if err := d.checkChanges(ctx, stacks); err != nil {
		return err
	}
	if err := d.recordOrigin(); err != nil {
		return err
	}
	return d.each(ctx, stacks, d.needs, d.deployOne)
}

func (d *Driver) deployOne(ctx context.Context, stack app.Stack) error {
	if err := d.checkAPI(ctx, stack); err != nil {
		return err
	}
	return d.apply(ctx, stack)
}

// each acts on stacks in their order or, if Together is set, on each as soon as those that it follows are done.
func (d *Driver) each(ctx context.Context, stacks []app.Stack, follows func(name, other string) bool, act func(context.Context, app.Stack) error) error {
	group, ctx := errgroup.WithContext(ctx)
	done := make([]chan struct{}, len(stacks))
	for i, stack := range stacks {
		done[i] = make(chan struct{})
		group.Go(func() error {
			for j, earlier := range stacks[:i] {
				if d.Together && !follows(stack.Name, earlier.Name) {
					continue
				}
				select {
				case <-done[j]:
				case <-ctx.Done():
					return context.Cause(ctx)
				}
			}
			err := act(ctx, stack)
			if err == nil {
				close(done[i])
			}
			return err
		})
	}
	return group.Wait()
}

// Destroy destroys the named stack, or every stack in reverse order if the
// name is empty. It returns the stacks that had anything to destroy.
func (d *Driver) Destroy(ctx context.Context, name string) (destroyed []string, err error) {
	stacks, err := d.destroyable(ctx, name)
	if err != nil {
		return nil, err
	}
	slices.Reverse(stacks)
	var mu sync.Mutex
	outlives := func(name, other string) bool { return d.needs(other, name) }
	err = d.each(ctx, stacks, outlives, func(ctx context.Context, stack app.Stack) error {
		if err := d.remove(ctx, stack); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		destroyed = append(destroyed, stack.Name)
		return nil
	})
	return destroyed, err
}

func (d *Driver) choose(name string) ([]app.Stack, error) {
	if name == "" {
		return d.Stacks, nil
	}
	var names []string
	for _, stack := range d.Stacks {
		if stack.Name == name {
			return []app.Stack{stack}, nil
		}
		names = append(names, stack.Name)
	}
	return nil, fmt.Errorf("this configuration has no stack %q; choose from %s", name, strings.Join(names, ", "))
}

// needs reports whether a stack depends on another, directly or not.
func (d *Driver) needs(name, upstream string) bool {
	return slices.ContainsFunc(d.Stacks, func(stack app.Stack) bool {
		return stack.Name == name && slices.ContainsFunc(stack.DependsOn, func(direct string) bool {
			return direct == upstream || d.needs(direct, upstream)
		})
	})
}
