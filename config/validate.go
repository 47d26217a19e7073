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
	if len(p.Extends) > 0 {
		faults.Add(fault.At("extends"), "", "has not been read", "get the platform from config.Load")
	}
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
	p.checkPodNetwork(&faults, r)
	p.checkCluster(&faults, r)
	p.checkAdopted(&faults, r)
	p.checkCompute(&faults, r)
	p.checkNodePools(&faults, r)
	p.checkLustres(&faults, r)
	p.checkEfs(&faults, r)
	faults.Nest(nil, slices.Concat(r.faults, r.ValidateAddons()))
	p.checkNamespaces(&faults, r)
	p.checkIdentities(&faults, r)
	p.checkCharts(&faults, r)
	p.checkManifests(&faults, r)
	p.checkReleases(&faults, r)
	p.checkNomad(&faults)
	p.checkModules(&faults, r)
	r.checkLinks(&faults)
	for _, name := range sortedKeys(p.Overrides) {
		faults.Nest(fault.At("overrides", name), p.Overrides[name].Validate())
	}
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
