package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/plan"
)

// CheckForgotten refuses a configuration that has left deployed resources behind, where no stack would remove them.
func (d *Driver) CheckForgotten(ctx context.Context) error {
	if len(d.Stacks) == 0 {
		return nil
	}
	dropped := slices.DeleteFunc(config.StackNames(), func(name string) bool {
		return slices.ContainsFunc(d.Stacks, func(stack app.Stack) bool { return stack.Name == name })
	})
	live, err := d.holding(ctx, d.Stacks[0], dropped)
	if err != nil {
		return err
	}
	if len(live) > 0 {
		return fmt.Errorf("the configuration no longer has these stacks, which still hold resources that AWS bills: %s\n"+
			"Put their sections back, or add `retire: [%[1]s]` and deploy, which removes what they hold", strings.Join(live, ", "))
	}
	return d.checkRenamed(ctx)
}

// holding returns those of the named stacks that hold resources.
func (d *Driver) holding(ctx context.Context, beside app.Stack, names []string) ([]string, error) {
	live := make([]string, len(names))
	var group errgroup.Group
	group.SetLimit(3) // each may start an engine
	for i, name := range names {
		group.Go(func() error {
			held, err := d.peek(ctx, beside, name)
			if len(held.managed()) > 0 {
				live[i] = name
			}
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(live, func(name string) bool { return name == "" }), err
}

// checkChanges refuses, before any of the stacks is touched, what their states show that the deploy must not do.
func (d *Driver) checkChanges(ctx context.Context, stacks []app.Stack) error {
	problems := []error{d.CheckForgotten(ctx)}
	for _, stack := range stacks {
		if !slices.Contains([]string{config.ClusterStack, config.LustreStack, config.EfsStack}, stack.Name) {
			continue // no other holds a control plane or data
		}
		held, err := d.state(ctx, stack)
		if err != nil {
			return err
		}
		synthesized, err := readStack(stack)
		if err != nil {
			return err
		}
		problems = append(problems, checkVersion(synthesized, held), d.checkRemovals(stack.Name, synthesized, held))
	}
	if err := errors.Join(problems...); err != nil {
		return fmt.Errorf("nothing was deployed: %w", err)
	}
	return nil
}

func checkVersion(synthesized stackJSON, held state) error {
	for _, r := range held.managed() {
		var from, to string
		if r.Type == "aws_eks_cluster" && json.Unmarshal(r.Instances[0].Attributes.Version, &from) == nil &&
			json.Unmarshal(synthesized.Resource[r.Type][r.Name].Version, &to) == nil {
			return plan.CheckUpgrade(from, to)
		}
	}
	return nil
}

// checkRemovals keeps protecting data that has left the configuration, and so has lost its prevent_destroy.
func (d *Driver) checkRemovals(stack string, synthesized stackJSON, held state) error {
	var lost []string
	for _, r := range held.managed() {
		_, kept := synthesized.Resource[r.Type][r.Name]
		if kind, address := plan.Keeps(stack, r.Type), r.Type+"."+r.Name; kind != "" && !kept && !synthesized.letsGo(address) {
			lost = append(lost, "the "+kind+" "+address)
		}
	}
	if len(lost) == 0 || !d.protects(stack, synthesized) {
		return nil
	}
	return fmt.Errorf("stack %s would delete %s\nIf you mean that, set `protect: false` in its section, or at the top if that is gone, and run `drydock deploy %[1]s`, "+
		"which leaves the other stacks as protected as they are", stack, strings.Join(lost, ", "))
}

// protects goes by the data that a stack still has, and if it has none by the top of the configuration.
func (d *Driver) protects(stack string, synthesized stackJSON) bool {
	var hasData, protected bool
	for kind, resources := range synthesized.Resource {
		for _, r := range resources {
			hasData = hasData || plan.Keeps(stack, kind) != ""
			protected = protected || r.Lifecycle.PreventDestroy
		}
	}
	return protected || !hasData && (d.Platform.Protect == nil || *d.Platform.Protect)
}
