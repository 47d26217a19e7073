package stacks

import (
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/hook"
	"github.com/drydock/drydock/internal/jsiierr"
)

// upstream lists the stacks that each one follows, if the platform has them.
var upstream = map[string][]string{
	config.EfsStack:      {config.NetworkStack},
	config.LustreStack:   {config.NetworkStack},
	config.ClusterStack:  {config.NetworkStack},
	config.NodesStack:    {config.ClusterStack},
	config.HyperPodStack: {config.ClusterStack},
	config.AddonsStack:   {config.ClusterStack, config.NodesStack, config.HyperPodStack},
	config.VolumesStack:  {config.LustreStack, config.ClusterStack, config.NodesStack, config.HyperPodStack, config.AddonsStack},
	config.NomadStack:    {config.NetworkStack, config.EfsStack},
}

// ComposeTeardown adds the named stacks with only what it takes to destroy what they hold, and returns them
// in deploy order. Of the platform it reads little more than the name, the credentials, the state and
// what is protected, so that no mistake elsewhere keeps it from being destroyed. They refuse a deploy.
func ComposeTeardown(app cdktf.App, platform *config.Platform, places Places, names []string) (_ []cdktf.TerraformStack, err error) {
	defer jsiierr.Recover(&err)
	essentials := *platform
	essentials.Tags = nil
	c := newComposer(app, &essentials, places)
	for _, name := range config.StackNames() {
		if !slices.Contains(names, name) {
			continue
		}
		err := c.add(name, func(s *stack) error {
			s.follow(upstream[name]...)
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
	s.follow(config.StackNames()...)
	if s.name == config.VolumesStack {
		s.releaseOthersCharts()
	}
	return s.empty(s.guardInput())
}

// empty leaves a stack with only the guard, the providers and the hooks that it takes to remove what it held.
func (s *stack) empty(guard hook.Guard) error {
	hook.NewGuard(s.scope, "guard", nil, guard)
	switch s.name {
	case config.AddonsStack:
		hook.Removed[hook.Wait](s.scope, "terraform_data.load-balancers_wait_20ABA9A3")
	case config.ClusterStack:
		hook.Removed[hook.Sweep](s.scope, "terraform_data.eks_sweep_06A64C5D")
	}
	if !slices.Contains(upstream[s.name], config.ClusterStack) {
		return nil
	}
	state := s.remoteState(config.ClusterStack)
	// Once the cluster is retired too, its outputs are gone.
	state.AddOverride(new("defaults"), map[string]string{endpointOutput.name: "", certificateOutput.name: ""})
	return s.clusterProviders(s.clusterFrom(state))
}
