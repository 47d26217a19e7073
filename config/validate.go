package config

import (
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
)

// Validate reports what is wrong in each section, and between sections.
func (p *Platform) Validate() fault.List {
	resolved, faults := p.resolveRenames()
	return append(faults, resolved.underNewKeys(resolved.validate())...)
}

func (p *Platform) validate() fault.List {
	var faults fault.List
	check.Name.Require(&faults, fault.At("name"), p.Name)
	check.Region.Require(&faults, fault.At("region"), p.Region)
	check.Account.Check(&faults, fault.At("account"), p.Account)
	check.Tags(&faults, fault.At("tags"), p.Tags)
	check.Registry.Check(&faults, fault.At("imageMirror"), p.ImageMirror)
	p.checkState(&faults)
	for i, waiver := range p.Waivers {
		faults.Nest(fault.At("waivers", fault.Index(i)), waiver.Validate())
	}
	r := p.resolve()
	p.checkGiveUp(&faults)
	p.checkLandingZone(&faults, r)
	p.checkStacks(&faults, r)
	faults.Nest(fault.At("network"), p.Network.validate(p.Region))
	p.checkCluster(&faults, r)
	p.checkAdopted(&faults, r)
	p.checkCompute(&faults, r)
	p.checkLustre(&faults, r)
	faults.Nest(nil, slices.Concat(r.faults, r.ValidateAddons()))
	p.checkNamespaces(&faults, r)
	p.checkIdentities(&faults, r)
	p.checkCharts(&faults, r)
	p.checkNomad(&faults)
	return faults
}

func (p *Platform) checkCluster(faults *fault.List, r *resolution) {
	if p.Cluster == nil {
		if r.Stack(stackgraph.Addons).Builds || len(p.Charts) > 0 || r.namesAnAddon() {
			faults.Add(fault.At("cluster"), "", "is missing, and nodes, add-ons, namespaces and charts need it", "add a cluster section with a version")
		}
		return
	}
	if r.Adopted {
		faults.Nest(fault.At("cluster"), p.Cluster.ValidateAdopted())
		return
	}
	faults.Nest(fault.At("cluster"), p.Cluster.Validate(p.Network.vpc()))
}

func (p *Platform) checkStacks(faults *fault.List, r *resolution) {
	check.Each(faults, fault.At("retire"), p.Retire, func(path fault.Path, stack string) {
		check.OneOf(faults, path, stack, stackgraph.Names()...)
		if r.Needs(stack) {
			faults.Add(path, stack, "is still needed by the configuration", "remove the sections that fill it, or take it off this list")
		}
	})
	if !slices.ContainsFunc(stackgraph.Names(), r.Needs) && len(p.Retire) == 0 {
		faults.Add(fault.At("cluster"), "", "is missing, so there is nothing to build in the existing network",
			"add a cluster or a nomad section")
	}
}
