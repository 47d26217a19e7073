package stacks

import (
	"slices"
	"sync"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/jsiierr"
)

// ComposeTeardown adds the named stacks with only what it takes to destroy what they hold, and returns them
// in deploy order. Of the platform it reads little more than the name, the credentials, the state and
// what is protected, so that no mistake elsewhere keeps it from being destroyed. They refuse a deploy.
// A name that the platform lacks is that of a module whose entry is gone, and follows all before it.
func ComposeTeardown(app cdktf.App, options *config.Platform, places Places, names []string) (_ []cdktf.TerraformStack, err error) {
	defer jsiierr.Recover(&err)
	essentials := *options
	essentials.Tags = nil
	c := newComposer(app, &essentials, places)
	for _, stack := range c.Stacks {
		if stack.Module != nil {
			stack.Module.Tags = nil
		}
	}
	known := c.StackNames()
	var gone []string
	for _, name := range names {
		switch {
		case slices.Contains(known, name):
		case stackgraph.IsOwn(name): // a file system whose entry is gone
			known = slices.Insert(known, slices.Index(known, stackgraph.Kind(name)), name)
		default:
			gone = append(gone, name)
		}
	}
	valid := sync.OnceValue(func() bool { return options.Validate().Err() == nil })
	for _, name := range slices.Concat(known, gone) {
		if !slices.Contains(names, name) {
			continue
		}
		err := c.add(name, func(s *stack) error {
			s.follow(slices.Concat(stackgraph.Follows(name), s.Stack(name).After)...)
			if slices.Contains(gone, name) {
				s.follow(s.names...)
			}
			input := s.guardInput()
			input.Teardown = true
			module := s.Stack(name).Module
			if err := s.empty(input); err != nil || module == nil || !valid() {
				return err
			}
			return s.callModule(module) // for its own prevent_destroy, and its provisioners
		})
		if err != nil {
			return nil, err
		}
	}
	return c.stacks, nil
}

// retired lists the stacks that are emptied after all others are deployed: modules
// as they are listed, and then Drydock's own from the far end, as a destroy would.
func (c *composer) retired() []string {
	names := slices.Clone(c.options.Retire)
	position := func(name string) int {
		if i := stackgraph.Position(name); i >= 0 {
			return len(stackgraph.Names()) - i
		}
		return 0
	}
	slices.SortStableFunc(names, func(a, b string) int { return position(a) - position(b) })
	return names
}

// retire fills a stack whose deploy removes what it held.
func retire(s *stack) error {
	s.follow(s.names...)
	if s.name == stackgraph.Volumes {
		s.releaseOthersCharts()
	}
	return s.empty(s.guardInput())
}

// empty leaves a stack with only the guard, the providers and the hooks that it takes to remove what it held.
func (s *stack) empty(guard hook.Guard) error {
	hook.NewGuard(s.scope, "guard", nil, guard)
	switch stackgraph.Kind(s.name) {
	case stackgraph.Addons:
		hook.Removed[hook.Wait](s.scope, "terraform_data.load-balancers_wait_20ABA9A3")
		hook.Removed[hook.Volumes](s.scope, "terraform_data.ebs-csi_wait_0731C07D")
		hook.Removed[hook.Karpenter](s.scope, "terraform_data.karpenter_remove-nodes_372885A8")
	case stackgraph.Lustre:
		hook.Removed[hook.Exports](s.scope, "terraform_data.lustre_exports_5B165553")
	case stackgraph.Nodes:
		hook.Removed[hook.Interfaces](s.scope, "terraform_data.interfaces_sweep_F9A8E953")
	case stackgraph.Cluster:
		hook.Removed[hook.Sweep](s.scope, "terraform_data.eks_sweep_06A64C5D")
	}
	if !s.mayUseKubernetes() {
		return nil
	}
	state := s.remoteState(stackgraph.Cluster)
	// Once the cluster is retired too, its outputs are gone.
	state.AddOverride(new("defaults"), map[string]string{endpointOutput.name: "", certificateOutput.name: ""})
	return s.clusterProviders(s.clusterFrom(state))
}

func (s *stack) mayUseKubernetes() bool {
	switch module := s.Stack(s.name).Module; {
	case module != nil:
		return module.Kubernetes
	case stackgraph.IsOwn(s.name):
		return slices.Contains(stackgraph.Follows(s.name), stackgraph.Cluster)
	}
	// Only the state knows what a module that is gone has used.
	return slices.Contains(s.names, stackgraph.Cluster) || slices.Contains(s.options.Retire, stackgraph.Cluster)
}
