package config

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/suggest"
	"github.com/drydock/drydock/internal/platform"
)

func (r *resolution) resolveStacks() {
	p := r.options
	// An adopted cluster has its own coredns.
	addons := r.HasNodes() && !r.Adopted || len(p.Namespaces)+len(p.Identities)+len(p.Manifests) > 0 ||
		r.Adopted && (len(p.Charts) > 0 || slices.ContainsFunc(r.AddOns, func(a platform.AddOn) bool { return a.Install != nil }))
	addons = addons || p.Addons.Karpenter != nil || p.hasAutoMode()
	builds := map[string]bool{
		stackgraph.Network: p.Network.Existing == nil, stackgraph.Cluster: p.Cluster != nil, stackgraph.Addons: addons,
		stackgraph.Volumes: len(r.Lustres()) > 0 && r.HasNodes(), stackgraph.Nomad: p.Nomad != nil, stackgraph.NomadBackups: r.NomadBackups != nil,
	}
	holdsData := map[string]bool{stackgraph.Cluster: p.Cluster != nil || r.Adopted, stackgraph.Nomad: r.RunsNomad, stackgraph.NomadBackups: r.NomadBackups != nil}
	for _, pool := range r.Pools() {
		builds[pool.Stack] = true
	}
	for _, fileSystem := range r.FileSystems {
		builds[fileSystem.Stack], holdsData[fileSystem.Stack] = true, true
	}
	names := stackgraph.Names()
	for _, name := range slices.Backward(sortedKeys(p.LustreFileSystems)) {
		names = slices.Insert(names, stackgraph.Position(stackgraph.Lustre)+1, stackgraph.LustrePrefix+name)
	}
	for _, name := range names {
		r.Stacks = append(r.Stacks, platform.Stack{
			Name: name, Builds: builds[name], Imports: p.imported[name], Protected: p.protects(name), HoldsData: holdsData[name],
		})
	}
	for _, name := range slices.DeleteFunc(sortedKeys(p.Modules), stackgraph.IsOwn) {
		r.Stacks = append(r.Stacks, p.resolveModule(name))
	}
	r.orderStacks()
}

// orderStacks moves a stack ahead of those that read it.
func (r *resolution) orderStacks() {
	added := graph{}
	for _, link := range r.Links {
		added[link.From] = append(added[link.From], link.Stack)
	}
	for _, name := range sortedKeys(r.options.LustreFileSystems) {
		added[stackgraph.Volumes] = append(added[stackgraph.Volumes], stackgraph.LustrePrefix+name)
	}
	all := graph{}
	for _, stack := range r.Stacks {
		if stack.Module != nil && stack.Module.Kubernetes {
			added[stack.Name] = append(added[stack.Name], stackgraph.Cluster, stackgraph.Nodes, stackgraph.HyperPod)
		}
		all[stack.Name] = slices.Concat(stackgraph.Follows(stack.Name), added[stack.Name])
	}
	for i, stack := range r.Stacks {
		// Its pods need DNS, and its load balancers their controller, unless the add-ons' stack needs it first.
		if stack.Module != nil && stack.Module.Kubernetes && !all.reaches(stackgraph.Addons, stack.Name) {
			added[stack.Name], all[stack.Name] = append(added[stack.Name], stackgraph.Addons), append(all[stack.Name], stackgraph.Addons)
		}
		r.Stacks[i].After = added[stack.Name]
	}
	order, cycle := all.order(r.StackNames())
	slices.SortFunc(r.Stacks, func(a, b platform.Stack) int { return slices.Index(order, a.Name) - slices.Index(order, b.Name) })
	r.reportCycle(cycle)
}

// reportCycle names each option that makes a step of it.
func (r *resolution) reportCycle(cycle []string) {
	var steps []platform.Link
	var places []string
	for i := 1; i < len(cycle); i++ {
		if j := slices.IndexFunc(r.Links, func(link platform.Link) bool { return link.From == cycle[i-1] && link.Stack == cycle[i] }); j >= 0 {
			steps, places = append(steps, r.Links[j]), append(places, r.Links[j].Path.String())
		}
	}
	if len(steps) > 0 {
		r.faults.Add(steps[0].Path, steps[0].Text, "makes a cycle of stacks: "+strings.Join(cycle, " -> "),
			"remove "+strings.Join(places, " or ")+", or divide a module in two")
	}
}

func (p *Platform) checkStacks(faults *fault.List, r *resolution) {
	check.Each(faults, fault.At("retire"), p.Retire, func(path fault.Path, stack string) {
		moduleName.Require(faults, path, stack)
		if closest, near := suggest.Closest(stack, stackgraph.Names()); near && !stackgraph.IsOwn(stack) {
			faults.Warn(path, stack, "is taken for the name of a module that has been removed", "if you meant "+closest+", correct it")
		}
		if r.Needs(stack) {
			faults.Add(path, stack, "is still needed by the configuration", "remove the sections that fill it, or take it off this list")
		}
	})
	if !slices.ContainsFunc(r.StackNames(), r.Needs) && len(p.Retire) == 0 {
		faults.Add(fault.At("cluster"), "", "is missing, so there is nothing to build in the existing network",
			"add a cluster or a nomad section")
	}
}
