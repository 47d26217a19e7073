package config

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
)

// NodeGroup is an entry of `nodeGroups`.
type NodeGroup struct {
	constructs.NodeGroupOptions `yaml:",inline"`
	// SelfManaged makes an Auto Scaling group instead of an EKS managed group. Default: false.
	SelfManaged bool `yaml:"selfManaged"`
	// RenamedFrom is the key that the entry had when it was deployed. The group keeps that name, and its nodes, for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

func (p *Platform) checkCompute(faults *fault.List, r *resolution) {
	for _, compute := range r.Compute {
		faults.Nest(nil, compute.Validate(r.Resolved))
	}
	sized := !slices.ContainsFunc(slices.Collect(maps.Values(p.NodeGroups)), func(g NodeGroup) bool { return max(g.Min, g.Max) < 1 })
	switch pools := r.Pools(); {
	case r.Adopted: // coredns runs already
	case r.OnlyFargate(): // which has said so itself
	case r.OnlyAutoMode(): // which has its own DNS
	case len(pools) > 0 && pools[0].OnDemand: // their provisioner names the lack
	case !r.HasNodes():
		if p.Cluster != nil && (len(p.Charts) > 0 || r.namesAnAddon()) {
			faults.Add(fault.At("nodeGroups"), "", "is missing, so add-ons and charts have nowhere to run", "add a node group")
		}
	case sized && len(pools) > 0 && len(r.SystemPools()) == 0:
		section := pools[0].Path[:len(pools[0].Path)-1]
		faults.Add(section, "", "are all tainted or start empty, so coredns has nowhere to run",
			"give one Linux group a node from the start, and no taint")
	}
}
