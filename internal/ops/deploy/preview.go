package deploy

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/terraform/engine"
)

// PreviewAll plans every stack that can be planned before any is deployed. It calls begin as it comes to each.
func (d *Driver) PreviewAll(ctx context.Context, begin func(stack string)) (plan.Summary, error) {
	platform, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	summary := make(plan.Summary, len(d.Stacks))
	follows := func(name, other string) bool { return needs(d.Stacks, name, other) }
	err = sideBySide(d.Stacks, follows, func(stack app.Stack, _ *atomic.Bool) error {
		own := slices.Index(namesOf(d.Stacks), stack.Name)
		if missing := d.missingUpstream(platform, stack.Name); len(missing) > 0 {
			summary[own] = plan.Stack{Name: stack.Name, Waiting: missing}
			return nil
		}
		var unsettled []string
		for i, earlier := range d.Stacks {
			if follows(stack.Name, earlier.Name) && (summary[i].OutputsChanged || summary[i].Partial || len(summary[i].Waiting) > 0) {
				unsettled = append(unsettled, earlier.Name)
			}
		}
		begin(stack.Name)
		switch planned, err := d.Preview(ctx, stack); {
		case err == nil:
			planned.Follows = unsettled
			summary[own] = planned
		case len(unsettled) > 0 && engine.LacksOutput(err):
			summary[own] = plan.Stack{Name: stack.Name, Waiting: unsettled}
		default:
			return err
		}
		return nil
	})
	return slices.DeleteFunc(summary, func(s plan.Stack) bool { return s.Name == "" }), err
}

// Preview plans one stack, whose upstream is deployed. It changes nothing, and takes no lock.
func (d *Driver) Preview(ctx context.Context, stack app.Stack) (plan.Stack, error) {
	if err := d.checkAPI(ctx, stack); err != nil {
		return plan.Stack{}, err
	}
	return d.preview(ctx, stack)
}

func (d *Driver) preview(ctx context.Context, stack app.Stack) (plan.Stack, error) {
	file := filepath.Join(stack.Dir, "preview.tfplan")
	defer os.Remove(file) // it holds the state's secrets
	return planInto(ctx, d.Engine.With(hook.PreviewVariable+"=true"), stack, file)
}

// PlanForGuard plans a stack on behalf of its guard, which in that plan refuses nothing and asks for no other.
func PlanForGuard(ctx context.Context, e engine.Engine, dir string) (*tfjson.Plan, error) {
	file, err := filepath.Abs(filepath.Join(dir, "guard.tfplan"))
	if err != nil {
		return nil, err
	}
	defer os.Remove(file) // it holds the state's secrets
	return e.With(hook.PreviewVariable+"=true").Plan(ctx, dir, file)
}
