package rehearsal

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/input/valuepath"
	"github.com/drydock/drydock/internal/ops/modulecheck"
	"github.com/drydock/drydock/internal/rehearsal/foreign"
	"github.com/drydock/drydock/internal/rehearsal/isolate"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/evaluate"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// takeModules gives each of the platforms' modules a copy as its source. It refuses what preflight
// finds in them, and code that could reach beyond the rehearsal.
func (r *Session) takeModules(ctx context.Context, engine string) error {
	if len(r.platform.Modules) > 0 {
		places := app.Places{OutDir: filepath.Join(r.dir, "preflight")}
		err := r.withNode(func() error { _, err := app.SynthUnchecked(r.platform, places); return err })
		if err == nil {
			err = modulecheck.Enforce(ctx, r.platform, places.OutDir, evaluate.Options{Tools: r.Tools, Engine: engine}, r.Out)
		}
		if err != nil {
			return err
		}
	}
	var problems foreign.Problems
	for _, p := range r.platforms() {
		for _, name := range slices.Sorted(maps.Keys(p.Modules)) {
			code, err := r.copyModule(ctx, p, name, engine)
			if err != nil {
				return err
			}
			r.modules, problems = append(r.modules, code), append(problems, foreign.Refusals(code, &hcl.EvalContext{}, r.AllowExec)...)
		}
	}
	return problems.Err()
}

func (r *Session) copyModule(ctx context.Context, p *config.Platform, name, engine string) (*rootmodule.Copy, error) {
	dir, err := os.MkdirTemp(r.dir, "module-")
	if err != nil {
		return nil, err
	}
	entry, caller := p.Modules[name], filepath.Join(dir, "caller")
	// To fetch a module the engine wants its variables named, whatever their values.
	call := rootmodule.Call{Name: name, Source: entry.Source, Version: entry.Version, Inputs: map[string]any{}}
	for variable := range entry.Inputs {
		call.Inputs[variable] = nil
	}
	for path := range entry.InputsFrom {
		call.Inputs[valuepath.First(path)] = nil
	}
	if err := rootmodule.WriteCaller(caller, p.Region, call); err != nil {
		return nil, err
	}
	code, err := rootmodule.Open(ctx, caller, rootmodule.Options{Into: filepath.Join(dir, "copy"), Engine: engine, Env: r.Tools.UserEnv()})
	if err != nil {
		return nil, err
	}
	entry.Source, entry.Version = code.Root.Child(name).Folder.Dir, ""
	p.Modules[name] = entry
	return code, code.CallLocally()
}

// isolateModules rewrites the copies.
func (r *Session) isolateModules(ctx context.Context) error {
	if len(r.modules) == 0 {
		return nil
	}
	repository, err := r.charts.Serve(ctx)
	if err != nil {
		return err
	}
	around := isolate.Surroundings{
		Chart: repository.Redirect,
		State: func(*rootmodule.Block, *hcl.EvalContext) string {
			return filepath.Join(r.dir, "no-state-is-read-in-a-rehearsal")
		},
	}
	for _, code := range r.modules {
		for _, folder := range code.Folders {
			r.Stage.Schema.Use(folder.Text())
			r.charts.Expect(folder.Text())
		}
		if _, err := isolate.Rewrite(code, &hcl.EvalContext{}, around); err != nil {
			return err
		}
		if err := isolate.Unprotect(code); err != nil {
			return err
		}
	}
	r.standIn("your modules, by copies that reach only the rehearsal and have no protection of their own")
	return nil
}

// supplyProviders returns the variables with which the engine finds those of the stacks and the modules, and need not hash them.
func (r *Session) supplyProviders(ctx context.Context) ([]string, error) {
	var own, others []tools.Need
	for _, name := range []string{"aws", "helm", "kubernetes", "local"} {
		own = append(own, tools.Need{Source: "hashicorp/" + name})
	}
	for _, code := range r.modules {
		for _, need := range code.Needs() {
			if !slices.Contains(own, tools.Need{Source: need.Source}) && !slices.Contains(others, need) {
				others = append(others, need)
			}
		}
	}
	search := tools.ProviderSearch{CodeDir: r.dir, Engine: r.Stage.Engine, WorkDir: filepath.Join(r.dir, "providers")}
	supplies, cliConfig, err := r.Tools.Providers(ctx, append(own, others...), search)
	for _, supply := range supplies {
		if supply.Origin == tools.StandIn {
			r.standIn("the provider " + supply.String())
		}
	}
	return []string{"TF_CLI_CONFIG_FILE=" + cliConfig}, err
}
