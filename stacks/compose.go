// Package stacks composes the constructs into the stacks of a platform:
//
//	network -+- cluster -+- nodes ----+- addons -- volumes
//	         |           +- hyperpod -+              |
//	         +- lustre ------------------------------+
//	         +- cluster-efs, before addons
//	         +- efs -- nomad, after nomad-backups
//
// It also has helpers that make providers, for apps that import the constructs.
package stacks

import (
	"cmp"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/jsiierr"
)

// Places are the folders that the stacks write to. Each is absolute, or
// relative to a stack's own folder, <output>/stacks/<name>.
type Places struct {
	// StateDir holds local state. Default: .state beside the output folder.
	StateDir string
	// KubeconfigDir holds the kubeconfig. Default: .kube beside the output folder.
	KubeconfigDir string
	// ChartsDir holds what `drydock fetch` gets. Default: .charts beside the output folder.
	ChartsDir string
	// OutDir is the absolute path that the output folder will have, if it is moved after synthesis. Local modules are reached from there.
	OutDir string
}

// Compose adds the platform's stacks to the app, and returns them in deploy order.
func Compose(app cdktf.App, options *config.Platform, places Places) (_ []cdktf.TerraformStack, err error) {
	defer jsiierr.Recover(&err)
	if err := options.Validate().Err(); err != nil {
		return nil, err
	}
	c := newComposer(app, options, places)
	fill := map[string]func(*stack) error{
		stackgraph.Network: withImports(fillNetwork),
		stackgraph.Cluster: fillCluster,
		stackgraph.Nodes:   withImports(fillNodes),
		stackgraph.Addons:  withImports(fillAddons),

		stackgraph.Lustre:   fillLustre,
		stackgraph.HyperPod: fillHyperPod,
		stackgraph.Volumes:  fillVolumes,

		stackgraph.ClusterEfs:   fillClusterEfs,
		stackgraph.Efs:          fillEfs,
		stackgraph.Nomad:        fillNomad,
		stackgraph.NomadBackups: fillNomadBackups,
	}
	for _, wanted := range c.Stacks {
		if wanted.Module != nil {
			fill[wanted.Name] = fillModule
		}
		if c.Needs(wanted.Name) {
			if err := c.add(wanted.Name, guarded(fill[stackgraph.Kind(wanted.Name)])); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range c.retired() {
		if err := c.add(name, retire); err != nil {
			return nil, err
		}
	}
	faults, err := c.override()
	if err = cmp.Or(err, c.LocateFaults(append(c.checkLinks(), faults...)).Err()); err != nil {
		return nil, err
	}
	return c.stacks, nil
}

type composer struct {
	*platform.Resolved
	// options are as written, for what has no entries that can be renamed.
	options *config.Platform
	app     cdktf.App
	places  Places
	stacks  []cdktf.TerraformStack
	// names are those of the stacks. Asking Node for each takes two calls.
	names []string
	// published holds the outputs of each of Drydock's own stacks, with the keys of those that are maps.
	published map[string]map[string][]string
}

func newComposer(app cdktf.App, options *config.Platform, places Places) *composer {
	return &composer{app: app, Resolved: options.Resolve(), options: options, published: map[string]map[string][]string{}, places: Places{
		OutDir:        places.OutDir,
		StateDir:      cmp.Or(places.StateDir, "../../../.state"),
		KubeconfigDir: cmp.Or(places.KubeconfigDir, "../../../.kube"),
		ChartsDir:     cmp.Or(places.ChartsDir, "../../../.charts"),
	}}
}

// add creates a stack with what all of them have, and has it filled.
func (c *composer) add(name string, fill func(*stack) error) error {
	s := &stack{composer: c, name: name, scope: cdktf.NewTerraformStack(c.app, &name)}
	c.published[name], s.Tags = map[string][]string{}, c.Tags
	if module := c.Stack(name).Module; module != nil {
		s.Tags = module.Tags
	}
	s.scope.AddOverride(new("terraform.required_version"), ">= 1.10.0") // of both engines: the first that locks state in S3
	s.backend()
	if err := s.enterAccount(); err != nil {
		return err
	}
	if _, err := NewLocalProvider(s.scope, "local"); err != nil {
		return err
	}
	s.scope.AddOverride(new("terraform.required_providers.local.version"), ">= 2.6.2, < 3.0.0") // which can run the guard
	if err := fill(s); err != nil {
		return err
	}
	c.stacks, c.names = append(c.stacks, s.scope), append(c.names, name)
	return nil
}

// stack is one stack while it is being filled.
type stack struct {
	*composer
	name  string
	scope cdktf.TerraformStack
	guard *constructs.Guard
	// Tags hide the platform's, since a module has more.
	Tags map[string]string
}

// follow orders the stack after those of the named ones that precede it.
func (s *stack) follow(names ...string) {
	for i, earlier := range s.stacks {
		if slices.Contains(names, s.names[i]) || slices.Contains(names, stackgraph.Kind(s.names[i])) {
			s.scope.AddDependency(earlier)
		}
	}
}
