package stacks

import (
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/jsiierr"
)

// ComposeTeardown adds the named stacks with only what it takes to destroy what they hold, and returns them
// in deploy order. Of the platform it reads little more than the name, the credentials, the state and
// what is protected, so that no mistake elsewhere keeps it from being destroyed. They refuse a deploy.
func ComposeTeardown(app cdktf.App, options *config.Platform, places Places, names []string) (_ []cdktf.TerraformStack, err error) {
	defer jsiierr.Recover(&err)
	essentials := *options
	essentials.Tags = nil
	c := newComposer(app, &essentials, places)
	for _, name := range stackgraph.Names() {
		if !slices.Contains(names, name) {
			continue
		}
		err := c.add(name, func(s *stack) error {
			s.follow(stackgraph.Follows(name)...)
			input := s.guardInput()
			input.Teardown = true
			return s.empty(input)
		})
		if err != nil {
			return nil, err
		}
	}
	return c.stacks, nil
}

// retire fills a stack whose deploy removes what it held.
func retire(s *stack) error {
	s.follow(stackgraph.Names()...)
	if s.name == stackgraph.Volumes {
		s.releaseOthersCharts()
	}
	return s.empty(s.guardInput())
}

// empty leaves a stack with only the guard, the providers and the hooks that it takes to remove what it held.
func (s *stack) empty(guard hook.Guard) error {
	hook.NewGuard(s.scope, "guard", nil, guard)
	switch s.name {
	case stackgraph.Addons:
		hook.Removed[hook.Wait](s.scope, "terraform_data.load-balancers_wait_20ABA9A3")
		hook.Removed[hook.Volumes](s.scope, "terraform_data.ebs-csi_wait_0731C07D")
	case stackgraph.Lustre:
		hook.Removed[hook.Exports](s.scope, "terraform_data.lustre_exports_5B165553")
	case stackgraph.Nodes:
		hook.Removed[hook.Interfaces](s.scope, "terraform_data.interfaces_sweep_F9A8E953")
	case stackgraph.Cluster:
		hook.Removed[hook.Sweep](s.scope, "terraform_data.eks_sweep_06A64C5D")
	}
	if !slices.Contains(stackgraph.Follows(s.name), stackgraph.Cluster) {
		return nil
	}
	state := s.remoteState(stackgraph.Cluster)
	// Once the cluster is retired too, its outputs are gone.
	state.AddOverride(new("defaults"), map[string]string{endpointOutput.name: "", certificateOutput.name: ""})
	return s.clusterProviders(s.clusterFrom(state))
}
