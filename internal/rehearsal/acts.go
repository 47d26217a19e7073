package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/synth/app"
)

// synthesizing is held for a synthesis, since a process has one Node for all its sessions.
var synthesizing sync.Mutex

func (r *Session) withNode(synthesize func() error) error {
	synthesizing.Lock()
	defer synthesizing.Unlock()
	defer app.Close() // or Node would complain of a later Ctrl-C; the next synthesis starts another
	return synthesize()
}

func (r *Session) writeStacks() error {
	err := r.withNode(func() (err error) {
		r.Driver.Stacks, err = app.Synth(r.platform, r.places())
		return err
	})
	if err != nil || r.Edit == nil {
		return err
	}
	return r.Edit(r.places().OutDir)
}

func (r *Session) synth(ctx context.Context) error {
	done := r.begin("synth")
	if err := r.writeStacks(); err != nil {
		return err
	}
	texts, err := r.synthesized()
	if err != nil {
		return err
	}
	var names []string
	for _, stack := range r.Driver.Stacks {
		r.Stage.Schema.Use(texts[stack.Name])
		if err := r.charts.Swap(ctx, stack.Dir); err != nil {
			return fmt.Errorf("stack %s: %w", stack.Name, err)
		}
		names = append(names, stack.Name)
	}
	done(strings.Join(names, ", "))
	return nil
}

func (r *Session) deploy(ctx context.Context) error { return r.Driver.Deploy(ctx, "") }

// CheckPodIdentities says which pods would run without the credentials that they are meant to have. No deploy fails for that.
func (r *Session) CheckPodIdentities(ctx context.Context) error {
	return r.simulator.CheckPodIdentities(ctx)
}

func (r *Session) readBack(ctx context.Context) (err error) {
	done := r.begin("read back")
	subject := readback.Subject{Platform: r.platform, Stage: r.Stage, Fleet: r.fleet, Kubeconfig: r.kubeconfig(), Outputs: map[string]map[string]json.RawMessage{}}
	subject.AWS, subject.Kubernetes, subject.Simulator = r.Stage.AWS, r.Stage.Kubernetes, r.simulator
	for _, stack := range r.Driver.Stacks {
		if subject.Outputs[stack.Name], err = r.Driver.Outputs(ctx, stack); err != nil {
			return err
		}
	}
	var (
		facts                    int
		parts, problems, excused []string
	)
	for _, result := range readback.Read(ctx, subject) {
		facts += result.Facts
		parts = append(parts, result.Part)
		for _, problem := range result.Problems {
			if difference := fmt.Sprintf("stack %s, %s: %s", result.Stack, result.Part, problem); result.Overridden {
				excused = append(excused, difference)
			} else {
				problems = append(problems, difference)
			}
		}
	}
	if len(problems) > 0 {
		return fmt.Errorf("what was deployed is not what the configuration asks for:\n%s", indent(problems))
	}
	now, err := readback.TakeInventory(ctx, r.Stage)
	if err != nil {
		return err
	}
	r.built = now.Since(r.baseline)
	done(fmt.Sprintf("%d facts agree with the configuration", facts-len(excused)))
	r.detail(strings.Join(parts, ", "))
	for _, difference := range excused {
		r.detail("differs, perhaps by an override: " + difference)
	}
	return nil
}

// planAgain plans the stacks side by side, and first the later ones, whose Kubernetes providers take longest.
func (r *Session) planAgain(ctx context.Context) error {
	var plans errgroup.Group
	plans.SetLimit(min(runtime.NumCPU(), 4))
	for _, stack := range slices.Backward(r.Driver.Stacks) {
		plans.Go(func() error { return r.Driver.Plan(ctx, stack) })
	}
	return plans.Wait()
}

func (r *Session) destroy(ctx context.Context) error {
	_, err := r.Driver.Destroy(ctx, "")
	return err
}

func (r *Session) checkNothingLeft(ctx context.Context) error {
	done := r.begin("look for leftovers")
	now, err := readback.TakeInventory(ctx, r.Stage)
	if err != nil {
		return err
	}
	left := now.Since(r.baseline)
	for _, addon := range r.platform.Resolve().AddOns {
		for _, namespace := range addon.Namespaces {
			// On AWS it goes with the cluster.
			left = slices.DeleteFunc(left, func(thing string) bool { return addon.KeepsNamespaces && thing == "namespace "+namespace })
		}
	}
	if len(left) > 0 {
		return fmt.Errorf("the destroy left these behind:\n%s", indent(left))
	}
	done(fmt.Sprintf("nothing is left of %d things (KMS keys are pending deletion, as on AWS)", len(r.built)))
	kept, err := readback.KeptVolumes(ctx, r.Stage)
	for _, claim := range kept {
		r.detail("the volume of the claim " + claim + " is kept, and on AWS is billed until you delete it")
	}
	return err
}

func (r *Session) checkNothingDialled(context.Context) error {
	if hosts := r.Stage.Proxy.Refused(); len(hosts) > 0 {
		return fmt.Errorf("something tried to reach other machines, and was refused:\n%s", indent(hosts))
	}
	return nil
}

func indent(lines []string) string { return "  " + strings.Join(lines, "\n  ") }
