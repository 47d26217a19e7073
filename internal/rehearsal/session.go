package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/emulator/nomadhost"
	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/emulator/stage"
	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/engine"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// Session is the local services, made ready for one platform. Run takes one
// through a whole rehearsal; a test can take its own steps.
type Session struct {
	run
	// Driver deploys and destroys what Synth wrote last.
	Driver *deploy.Driver

	platform  *config.Platform
	simulator *simulator.Simulator
	fleet     *nomadhost.Fleet
	// modules are copies of the user's.
	modules []*rootmodule.Copy
	// baseline is what existed before the deploy, and built is what the deploy added.
	baseline, built   readback.Inventory
	kubernetesVersion string
}

// Open starts the services, and makes what the platform takes as given. The
// context that it returns ends, with a cause, if a service dies.
func Open(ctx context.Context, platform *config.Platform, options Options) (*Session, context.Context, error) {
	if platform.Resolve().Adopted {
		return nil, nil, errors.New("an adopted cluster cannot be rehearsed, since the rehearsal's account has nothing to import; `drydock plan` shows what a deploy would do")
	}
	if err := checkSamePlatform(options.From, platform); err != nil {
		return nil, nil, err
	}
	program, err := deploy.FindEngine(options.Tools)
	if err != nil {
		return nil, nil, err
	}
	r := &Session{platform: platform}
	if err := r.open(options); err != nil {
		return nil, nil, err
	}
	if err := r.takeModules(ctx, program); err != nil {
		return nil, nil, errors.Join(err, r.Close())
	}
	running, err := r.start(ctx, program)
	if err != nil {
		return nil, nil, r.end(ctx, err)
	}
	return r, running, nil
}

func (r *Session) start(outer context.Context, program string) (ctx context.Context, err error) {
	r.printf("Rehearsing %s in %s with %s, in %s\n\n", r.platform.Name, r.platform.Region, filepath.Base(program), r.dir)
	done := r.begin("start services")
	r.Stage, ctx, err = stage.Start(outer, stage.Options{
		Dir: r.dir, Tools: r.Tools, Place: r.place(), Profile: cmp.Or(r.platform.Profile, r.platforms()[0].Profile), Engine: program, Binary: r.Binary,
	})
	if err != nil {
		return nil, err
	}
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	if r.stopNomad, err = r.startNomad(ctx); err != nil {
		return nil, err
	}
	done("moto, the gateway, etcd, Kubernetes and the AWS provider")
	return ctx, nil
}

// Synth synthesizes the platform, with any change made to it since Open.
func (r *Session) Synth(ctx context.Context) error { return r.synth(ctx) }

func (r *Session) prepare(ctx context.Context) error {
	if err := errors.Join(r.requireBoundary(ctx), r.seedDeployer(ctx), r.Stage.Gateway.Restrict(r.Policies...)); err != nil {
		return err
	}
	for _, r.platform = range r.platforms() { // of which the last is the one to rehearse
		if err := r.seed(ctx); err != nil {
			return err
		}
	}
	version, err := r.Stage.Kubernetes.Discovery().ServerVersion()
	if err != nil {
		return err
	}
	r.kubernetesVersion = version.Major + "." + version.Minor
	if r.baseline, err = readback.TakeInventory(ctx, r.Stage); err != nil {
		return err
	}
	if r.simulator, err = r.Stage.Simulate(ctx, r.platform.Name); err != nil {
		return err
	}

	if err := r.isolateModules(ctx); err != nil {
		return err
	}
	variables, err := r.supplyProviders(ctx)
	if err != nil {
		return err
	}

	r.stalls = r.simulator.Stalls
	r.Driver = &deploy.Driver{
		Platform: r.platform, Places: r.places(), Engine: engine.Engine{Program: r.Stage.Engine, Env: r.Stage.LeanEnv}.With(variables...),
		Connect: r.signIn, Run: r.runStep, Synthesize: r.withNode,
	}
	for _, platform := range r.platforms() {
		if err := r.charts.SupplyFetched(ctx, platform, r.places().ChartsDir); err != nil {
			return err
		}
	}
	return nil
}

func (r *Session) signIn(ctx context.Context, settings hook.Guard) (guard.Account, error) {
	return live.Through(ctx, settings, func(login awsclient.Login) (*awsclient.Clients, error) { return r.Stage.SignIn(login), nil })
}

// platforms lists the configurations in the order in which they are deployed.
func (r *Session) platforms() []*config.Platform {
	if r.From == nil {
		return []*config.Platform{r.platform}
	}
	return []*config.Platform{r.From, r.platform}
}

func (r *Session) places() app.Places {
	return app.Places{
		OutDir:        filepath.Join(r.dir, "cdktf.out"),
		StateDir:      filepath.Join(r.dir, ".state"),
		KubeconfigDir: filepath.Join(r.dir, ".kube"),
		ChartsDir:     filepath.Join(r.dir, ".charts"),
	}
}

func (r *Session) kubeconfig() string {
	return filepath.Join(r.places().KubeconfigDir, r.platform.Name+"."+r.platform.Region+".yaml")
}
