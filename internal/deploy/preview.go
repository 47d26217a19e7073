package deploy

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/plan"
)

// PreviewAll plans every stack that can be planned before any is deployed. It calls begin as it comes to each.
func (d *Driver) PreviewAll(ctx context.Context, begin func(stack string)) (summary plan.Summary, _ error) {
	for _, stack := range d.Stacks {
		missing, err := d.missingUpstream(ctx, stack.Name)
		if err != nil {
			return summary, err
		}
		if len(missing) > 0 {
			summary = append(summary, plan.Stack{Name: stack.Name, Waiting: missing})
			continue
		}
		var unsettled []string
		for _, earlier := range summary {
			if d.needs(stack.Name, earlier.Name) && (earlier.OutputsChanged || earlier.Partial || len(earlier.Waiting) > 0) {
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
	// The file holds the state's secrets.
	private, err := os.MkdirTemp(d.OutDir, ".plan-")
	if err == nil {
		defer os.RemoveAll(private)
		private, err = filepath.Abs(private)
	}
	if err != nil {
		return plan.Stack{}, fmt.Errorf("cannot write to the output folder: %w; check its permissions", err)
	}
	file := filepath.Join(private, "plan")
	args := []string{"plan", "-input=false", "-no-color", "-lock=false", "-out=" + file}
	_, planErr := d.ask(ctx, stack, args...)
	if planErr != nil && strings.Contains(planErr.Error(), " init") { // which the engine advises; it is too slow to run in case
		if _, planErr = d.ask(ctx, stack, "init", "-input=false", "-no-color"); planErr == nil {
			_, planErr = d.ask(ctx, stack, args...)
		}
	}
	// Stopped by prevent_destroy, the engine still saves what it has planned so far.
	protected := planErr != nil && strings.Contains(planErr.Error(), "prevent_destroy")
	var (
		text []byte
		full tfjson.Plan
	)
	if err = planErr; err == nil || protected {
		if text, err = d.ask(ctx, stack, "show", "-json", file); err == nil {
			err = json.Unmarshal(text, &full)
		}
	}
	planned := plan.Read(stack.Name, &full)
	if planned.Partial = protected; protected && len(plan.Summary{planned}.Losses()) == 0 {
		err = planErr
	}
	if err != nil {
		return planned, fmt.Errorf("cannot plan stack %s: %w", stack.Name, err)
	}
	return planned, nil
}
