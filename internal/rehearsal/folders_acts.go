package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/drydock/drydock/internal/emulator/limitation"
	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/rehearsal/foreign"
	"github.com/drydock/drydock/internal/rehearsal/isolate"
	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/terraform/engine"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// silenceLimit is how long resources may be worked on with none of them ending. A provider would wait up to an hour for a status that moto never gives.
const silenceLimit = 5 * time.Minute

// step runs one subcommand on a root module, and explains its failure.
func (r *folders) step(ctx context.Context, root appliedRoot, step deploy.Step, flags ...string) (*engine.Progress, error) {
	ended, lastEnd := 0, time.Now()
	cmd := root.engine.Command(root.Dir(), step.Verb, slices.Concat(root.flags, flags)...)
	progress, _, err := r.follow(ctx, step, cmd, func(progress *engine.Progress) error {
		underWay := slices.Collect(maps.Keys(progress.InFlight))
		r.Stage.NoteWork(underWay)
		if progress.Done != ended || len(underWay) == 0 || slices.ContainsFunc(underWay, takesItsOwnTime) {
			ended, lastEnd = progress.Done, time.Now()
		} else if time.Since(lastEnd) > silenceLimit {
			return limitation.New("the provider has waited %s for something that the emulator does not bring about", silenceLimit)
		}
		return nil
	})
	if unpulled := r.charts.Failure(); err != nil && unpulled != nil {
		return progress, unpulled
	}
	if _, told := errors.AsType[*engine.Failure](err); err == nil || told || progress == nil {
		return progress, root.Explain(err)
	}
	// The rehearsal gave up, so the engine has named no resource.
	var problems foreign.Problems
	for _, address := range slices.Sorted(maps.Keys(progress.InFlight)) {
		if _, silent := errors.AsType[*limitation.Error](err); silent || !takesItsOwnTime(address) && !strings.HasPrefix(rootmodule.ParseAddress(address).Type, "aws_") {
			problems = append(problems, root.Blame(address, err.Error()))
		}
	}
	if len(problems) == 0 {
		problems = append(problems, root.Blame("", err.Error()))
	}
	return progress, problems
}

func takesItsOwnTime(address string) bool {
	return slices.Contains([]string{"time_sleep", "null_resource", "terraform_data"}, rootmodule.ParseAddress(address).Type)
}

func (r *folders) apply(ctx context.Context) error {
	for _, root := range r.code.Roots {
		if err := isolate.Unprotect(root.Copy); err != nil {
			return err
		}
		e, flags, err := r.code.Ready(ctx, root)
		if err != nil {
			return root.Explain(err)
		}
		applied := appliedRoot{root, e, flags}
		r.applied = append(r.applied, applied)
		if targets := root.ClusterTargets(); len(targets) > 0 {
			if err := r.applyOnce(ctx, applied, root.Name+" (EKS)", targets...); err != nil {
				return err
			}
		}
		if err := r.applyOnce(ctx, applied, root.Name); err != nil {
			return err
		}
	}
	return nil
}

func (r *folders) applyOnce(ctx context.Context, root appliedRoot, title string, targets ...string) error {
	if _, err := r.step(ctx, root, deploy.Step{Verb: "apply", Stack: title}, append(targets, "-auto-approve")...); err != nil {
		return err
	}
	return r.code.WriteKubeconfig()
}

// judge asks what no apply waits for, and counts the resources.
func (r *folders) judge(ctx context.Context) error {
	began := time.Now()
	faults, err := r.Stage.Judge(ctx)
	if err != nil {
		return err
	}
	counts := &Resources{AcceptedTypes: map[string]int{}}
	blamed := make(foreign.Problems, len(faults))
	for i, fault := range faults {
		blamed[i] = r.applied[0].Blame("", fault.Err.Error())
	}
	for _, root := range r.applied {
		resources, err := root.Resources()
		if err != nil {
			return err
		}
		for _, resource := range resources {
			counts.add(resource, r.charts.Supplies())
			for i, fault := range faults {
				if fault.ARN == resource.Text("arn") {
					blamed[i] = root.Blame(resource.Instance(), fault.Err.Error())
				}
			}
		}
	}
	r.record.Resources, r.problems = counts, append(r.problems, blamed...)
	r.line(markFor(blamed), "judge", time.Since(began), fmt.Sprintf("resources: %d judged, %d merely accepted", counts.Judged, counts.Accepted))
	return nil
}

func markFor(problems foreign.Problems) string {
	if len(problems) > 0 {
		return failedMark
	}
	return passedMark
}

func (r *folders) planAgain(ctx context.Context) error {
	for _, root := range r.applied {
		file := filepath.Join(r.dir, "second.tfplan")
		progress, err := r.step(ctx, root, deploy.Step{Verb: "plan", Stack: root.Name}, "-out="+file)
		if err != nil {
			return err
		}
		if !progress.Changes() {
			continue
		}
		plan, err := root.engine.Show(ctx, root.Dir(), file)
		if err != nil {
			return err
		}
		unsettled := root.Unsettled(plan)
		r.problems = append(r.problems, unsettled...)
		r.line(markFor(unsettled), "settle "+root.Name, 0, fmt.Sprintf("resources that would change again: %d", len(unsettled)))
	}
	return nil
}

func (r *folders) destroy(ctx context.Context) error {
	for _, root := range slices.Backward(r.applied) {
		if _, err := r.step(ctx, root, deploy.Step{Verb: "destroy", Stack: root.Name}, "-auto-approve"); err != nil {
			return err
		}
	}
	return nil
}

// listLeft fails nothing, since code may mean to leave things, as skip_destroy does.
func (r *folders) listLeft(ctx context.Context) error {
	done := r.begin("look for leftovers")
	now, err := readback.TakeAWSInventory(ctx, r.Stage, r.code.Regions)
	if err != nil {
		return err
	}
	if r.record.Left = now.Since(r.baseline); len(r.record.Left) == 0 {
		done("nothing is left")
		return nil
	}
	done("these are left, and on AWS would stay until you delete them:")
	for _, left := range r.record.Left {
		r.detail(left)
	}
	return nil
}
