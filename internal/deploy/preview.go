package deploy

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/hook"
	"github.com/drydock/drydock/internal/plan"
)

// PreviewAll plans every stack that can be planned before any is deployed. It calls begin as it comes to each.
func (d *Driver) PreviewAll(ctx context.Context, begin func(stack string)) (summary plan.Summary, _ error) {
	platform, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	for _, stack := range d.Stacks {
		if missing := d.missingUpstream(platform, stack.Name); len(missing) > 0 {
			summary = append(summary, plan.Stack{Name: stack.Name, Waiting: missing})
			continue
		}
		var unsettled []string
		for _, earlier := range summary {
			if needs(d.Stacks, stack.Name, earlier.Name) && (earlier.OutputsChanged || earlier.Partial || len(earlier.Waiting) > 0) {
				unsettled = append(unsettled, earlier.Name)
			}
		}
		begin(stack.Name)
		planned, err := d.Preview(ctx, stack)
		switch {
		case err == nil:
			planned.Follows = unsettled
		case len(unsettled) > 0 && ctx.Err() == nil && lacksOutput(err):
			planned = plan.Stack{Name: stack.Name, Waiting: unsettled}
		default:
			return summary, err
		}
		summary = append(summary, planned)
	}
	return summary, nil
}

// lacksOutput knows the engine's words for an output, or a key of one, that is not in a remote state yet.
func lacksOutput(err error) bool {
	return slices.ContainsFunc([]string{"Invalid index", "Unsupported attribute"}, func(words string) bool { return strings.Contains(err.Error(), words) })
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
	return d.plan(ctx, stack, file, []string{hook.PreviewVariable + "=true"})
}
