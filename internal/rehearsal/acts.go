package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/rehearsal/readback"
)

func (r *rehearsal) synth(ctx context.Context) (err error) {
	done := r.begin("synth")
	defer app.Close() // or Node would complain of a later Ctrl-C; the next synthesis starts another
	if r.driver.Stacks, err = app.Synth(r.platform, r.places()); err != nil {
		return err
	}
	var names []string
	for _, stack := range r.driver.Stacks {
		if err := r.charts.Swap(ctx, stack.Dir); err != nil {
			return fmt.Errorf("stack %s: %w", stack.Name, err)
		}
		names = append(names, stack.Name)
	}
	done(strings.Join(names, ", "))
	return nil
}

func (r *rehearsal) deploy(ctx context.Context) error { return r.driver.Deploy(ctx, "") }

func (r *rehearsal) readBack(ctx context.Context) (err error) {
	done := r.begin("read back")
	if err := r.simulator.SyncNodes(ctx); err != nil {
		return err
	}
	subject := readback.Subject{Platform: r.platform, Stage: r.stage, Fleet: r.fleet, Kubeconfig: r.kubeconfig(), Outputs: map[string]map[string]json.RawMessage{}}
	for _, stack := range r.driver.Stacks {
		if subject.Outputs[stack.Name], err = r.driver.Outputs(ctx, stack); err != nil {
			return err
		}
	}
	var (
		facts           int
		parts, problems []string
	)
	for _, result := range readback.Read(ctx, subject) {
		facts += result.Facts
		parts = append(parts, result.Part)
		for _, problem := range result.Problems {
			problems = append(problems, fmt.Sprintf("stack %s, %s: %s", result.Stack, result.Part, problem))
		}
	}
	if len(problems) > 0 {
		return fmt.Errorf("what was deployed is not what the configuration asks for:\n%s", indent(problems))
	}
	now, err := readback.TakeInventory(ctx, r.stage)
	if err != nil {
		return err
	}
	r.built = now.Since(r.baseline)
	done(fmt.Sprintf("%d facts agree with the configuration", facts))
	r.detail(strings.Join(parts, ", "))
	return nil
}

func (r *rehearsal) planAgain(ctx context.Context) error {
	for _, stack := range r.driver.Stacks {
		if err := r.driver.Plan(ctx, stack); err != nil {
			return err
		}
	}
	return nil
}

func (r *rehearsal) destroy(ctx context.Context) error {
	_, err := r.driver.Destroy(ctx, "")
	return err
}

func (r *rehearsal) checkNothingLeft(ctx context.Context) error {
	done := r.begin("look for leftovers")
	if err := r.simulator.SyncNodes(ctx); err != nil {
		return err
	}
	now, err := readback.TakeInventory(ctx, r.stage)
	if err != nil {
		return err
	}
	if left := now.Since(r.baseline); len(left) > 0 {
		return fmt.Errorf("the destroy left these behind:\n%s", indent(left))
	}
	done(fmt.Sprintf("nothing is left of %d things (KMS keys are pending deletion, as on AWS)", len(r.built)))
	return nil
}

func (r *rehearsal) checkNothingDialled(context.Context) error {
	if hosts := r.stage.Proxy.Refused(); len(hosts) > 0 {
		return fmt.Errorf("something tried to reach other machines, and was refused:\n%s", indent(hosts))
	}
	return nil
}

func indent(lines []string) string { return "  " + strings.Join(lines, "\n  ") }
