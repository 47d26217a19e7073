package deploy

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/drydock/drydock/internal/app"
)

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

// choose returns the named stack, or all if the name is empty.
func choose(stacks []app.Stack, name string) ([]app.Stack, error) {
	if name == "" {
		return stacks, nil
	}
	if i := slices.IndexFunc(stacks, func(stack app.Stack) bool { return stack.Name == name }); i >= 0 {
		return stacks[i : i+1], nil
	}
	return nil, fmt.Errorf("this configuration has no stack %q; choose from %s", name, strings.Join(namesOf(stacks), ", "))
}

func namesOf(stacks []app.Stack) (names []string) {
	for _, stack := range stacks {
		names = append(names, stack.Name)
	}
	return names
}

// needs reports whether a stack depends on another, directly or not.
func needs(stacks []app.Stack, name, upstream string) bool {
	return slices.ContainsFunc(stacks, func(stack app.Stack) bool {
		return stack.Name == name && slices.ContainsFunc(stack.DependsOn, func(direct string) bool {
			return direct == upstream || needs(stacks, direct, upstream)
		})
	})
}
