// Package rehearsal deploys a platform against local services, checks it and
// destroys it, with the code and the programs that would do so on AWS.
package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/deploy"
	"github.com/drydock/drydock/internal/nomadhost"
	"github.com/drydock/drydock/internal/rehearsal/charts"
	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/rehearsal/simulator"
	"github.com/drydock/drydock/internal/rehearsal/stage"
	"github.com/drydock/drydock/internal/tools"
)

// Options say how to rehearse.
type Options struct {
	// Tools holds the deploy and rehearse sets, and the nomad set if the platform runs Nomad.
	Tools *tools.Toolbox
	// Keep leaves the platform up until the context ends, instead of destroying it.
	Keep bool
	// ChartsDir holds copies of charts that are in repositories.
	ChartsDir string
	// FetchCharts pulls those that it lacks.
	FetchCharts bool
	// Out gets the progress and the report.
	Out io.Writer
}

type rehearsal struct {
	Options
	platform *config.Platform
	dir      string

	stage     *stage.Stage
	simulator *simulator.Simulator
	fleet     *nomadhost.Fleet
	charts    *charts.Supplier
	driver    *deploy.Driver
	// baseline is what existed before the deploy, and built is what the deploy added.
	baseline, built readback.Inventory
	// standIns describes what was made in place of things that the configuration takes as given.
	standIns []string
	// steps counts the commands run, to number their logs.
	steps int
}

// Run rehearses a platform, which it changes on the way. Its folder is kept only if it fails.
func Run(ctx context.Context, platform *config.Platform, options Options) error {
	engine, err := deploy.Engine(options.Tools)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "drydock-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for the rehearsal: %w; set TMPDIR to one you can write to", err)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return err
	}
	r := &rehearsal{Options: options, platform: platform, dir: dir}
	if err = r.run(ctx, engine); err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w\nThe rehearsal failed. Its logs are in %s", err, filepath.Join(dir, "logs"))
	}
	return errors.Join(err, os.RemoveAll(dir))
}

func (r *rehearsal) run(outer context.Context, engine string) error {
	began := time.Now()
	r.printf("Rehearsing %s in %s with %s, in %s\n\n", r.platform.Name, r.platform.Region, filepath.Base(engine), r.dir)
	done := r.begin("start services")
	services, ctx, err := stage.Start(outer, stage.Options{
		Dir: r.dir, Tools: r.Tools, Place: placeOf(r.platform), Profile: r.platform.Profile, Engine: engine,
	})
	if err != nil {
		return err
	}
	defer services.Close()
	r.stage = services
	if err := r.prepare(ctx); err != nil {
		return err
	}
	stopNomad, err := r.startNomad(ctx)
	if err != nil {
		return err
	}
	defer stopNomad()
	done("moto, the gateway, etcd, Kubernetes and the AWS provider")

	acts := []func(context.Context) error{r.synth, r.deploy, r.readBack, r.planAgain}
	if !r.Keep {
		acts = append(acts, r.liftProtection, r.destroy, r.checkNothingLeft)
	}
	for _, act := range append(acts, r.checkNothingDialled) {
		if err := act(ctx); err != nil {
			return err
		}
	}
	r.report(time.Since(began))
	if !r.Keep {
		return nil
	}
	if err := r.explainKept(); err != nil {
		return err
	}
	if <-ctx.Done(); outer.Err() == nil {
		return context.Cause(ctx)
	}
	return nil
}

func (r *rehearsal) prepare(ctx context.Context) error {
	if err := r.seed(ctx); err != nil {
		return err
	}
	var err error
	if r.baseline, err = readback.TakeInventory(ctx, r.stage); err != nil {
		return err
	}
	log, err := r.stage.OpenLog("simulator")
	if err != nil {
		return err
	}
	r.simulator = &simulator.Simulator{AWS: r.stage.AWS, Kubernetes: r.stage.Kubernetes, Cluster: r.platform.Name, Log: log}
	go r.simulator.Run(ctx)

	r.charts = &charts.Supplier{Dir: r.ChartsDir, WorkDir: filepath.Join(r.dir, "charts")}
	if r.FetchCharts {
		r.charts.Helm = r.Tools.Path("helm")
	}
	r.driver = &deploy.Driver{
		Platform: r.platform, OutDir: r.places().OutDir, CDKTF: r.Tools.Path("cdktf"), Engine: r.stage.Engine,
		Env: r.stage.Env, AutoApprove: true, Run: r.runStep,
	}
	return r.charts.SupplyFetched(ctx, r.platform, r.places().ChartsDir)
}

func (r *rehearsal) places() app.Places {
	return app.Places{
		OutDir:        filepath.Join(r.dir, "cdktf.out"),
		StateDir:      filepath.Join(r.dir, ".state"),
		KubeconfigDir: filepath.Join(r.dir, ".kube"),
		ChartsDir:     filepath.Join(r.dir, ".charts"),
	}
}

func (r *rehearsal) kubeconfig() string {
	return filepath.Join(r.places().KubeconfigDir, r.platform.Name+"."+r.platform.Region+".yaml")
}
