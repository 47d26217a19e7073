package deploy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/drydock/drydock/internal/synth/app"
)

// errStopped is for a stack that was left alone because another had failed.
var errStopped = errors.New("another stack has failed")

// sideBySide acts on each stack as soon as the earlier ones that it follows are done. After a failure
// nothing new begins, and what has begun goes on. An act can see and set that.
func sideBySide(stacks []app.Stack, follows func(name, other string) bool, act func(stack app.Stack, stopped *atomic.Bool) error) error {
	var (
		all     sync.WaitGroup
		stopped atomic.Bool
	)
	ended, errs, heldBack := make([]chan struct{}, len(stacks)), make([]error, len(stacks)), make([]bool, len(stacks))
	for i, stack := range stacks {
		ended[i] = make(chan struct{})
		all.Go(func() {
			defer close(ended[i])
			for j, earlier := range stacks[:i] {
				if follows(stack.Name, earlier.Name) {
					<-ended[j]
					heldBack[i] = heldBack[i] || heldBack[j]
				}
			}
			if stopped.Load() || heldBack[i] {
				return
			}
			err := act(stack, &stopped)
			if heldBack[i] = errors.Is(err, errUnreviewed); err != nil && !heldBack[i] && !errors.Is(err, errStopped) {
				errs[i] = err
				stopped.Store(true)
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

// Choose returns the named stack, or all if the name is empty.
func Choose(stacks []app.Stack, name string) ([]app.Stack, error) {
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
