package rehearsal

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/rehearsal/foreign"
	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/terraform/engine"
)

// folders is a rehearsal of root modules of the user's own.
type folders struct {
	run
	code     *foreign.Code
	applied  []appliedRoot
	baseline readback.Inventory
	// problems are those that did not end the rehearsal at once.
	problems foreign.Problems
}

// appliedRoot is a root module, and how the engine is run on it.
type appliedRoot struct {
	*foreign.Root
	engine engine.Engine
	flags  []string
}

// RunFolders rehearses Terraform that Drydock did not write. What is wrong with it, or lacking in the emulator, comes as foreign.Problems.
func RunFolders(ctx context.Context, request foreign.Request, options Options) error {
	began := time.Now()
	program, err := deploy.FindEngine(options.Tools)
	if err != nil {
		return err
	}
	var r folders
	if err := r.open(options); err != nil {
		return err
	}
	if r.code, err = foreign.Load(ctx, request, foreign.Workshop{Dir: r.dir, Tools: r.Tools, Engine: program}); err != nil {
		return errors.Join(err, r.writeJSON(time.Since(began), nil, err), r.Close())
	}
	r.printf("Rehearsing %s in %s with %s, in %s\n\n", strings.Join(request.Dirs, ", "), r.code.Place.Region, filepath.Base(program), r.dir)
	live, err := r.start(ctx)
	if err == nil {
		err = r.perform(live, began)
	}
	return r.finish(ctx, live, errors.Join(err, r.writeJSON(time.Since(began), r.checks(), err)))
}

func (r *folders) start(outer context.Context) (ctx context.Context, err error) {
	done, options := r.begin("start services"), r.code.StageOptions()
	options.Binary = r.Binary
	if r.Stage, ctx, err = stage.Start(outer, options); err != nil {
		return nil, err
	}
	if err := r.requireBoundary(ctx); err != nil {
		return nil, err
	}
	r.Stage.SimulateAll(ctx)
	r.stalls = r.Stage.Stalls
	if deployer := r.code.Deployer; deployer.Resource != "" {
		if err := r.deployAs(ctx, deployer, ""); err != nil {
			return nil, err
		}
	}
	if r.baseline, err = readback.TakeAWSInventory(ctx, r.Stage, r.code.Regions); err != nil {
		return nil, err
	}
	done("moto, the gateway and the AWS provider")
	return ctx, r.code.Enter(ctx, r.Stage, r.charts)
}

func (r *folders) perform(ctx context.Context, began time.Time) error {
	acts := []func(context.Context) error{r.apply, r.judge, r.planAgain}
	if !r.Keep {
		acts = append(acts, r.destroy, r.listLeft)
	}
	for _, act := range acts {
		err := act(ctx)
		if more, known := errors.AsType[foreign.Problems](err); known {
			r.problems = append(r.problems, more...)
			break
		} else if err != nil {
			return errors.Join(r.problems.Err(), err)
		}
	}
	if len(r.problems) > 0 {
		r.printf("\n")
		return r.problems
	}
	r.report(time.Since(began), r.checks())
	if r.Keep {
		return r.offerShell("KUBECONFIG=" + r.code.Kubeconfig())
	}
	return nil
}
