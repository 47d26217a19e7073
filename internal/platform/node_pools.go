package platform

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// NodePool is an entry of nodePools, with its provisioner filled in.
type NodePool struct {
	constructs.NodePoolOptions
	Name string
	// Vpc holds the pool.
	Vpc constructs.Vpc
}

// NodePools are those of one provisioner, sorted by name.
type NodePools []NodePool

// Pools implements Compute.
func (all NodePools) Pools() (pools []Pool) {
	for _, p := range all {
		placed := p.WithDefaults(p.Vpc)
		pools = append(pools, Pool{
			Path: fault.At("nodePools", p.Name), Stack: stackgraph.Addons, OnDemand: true,
			Zones: placed.Zones, Public: placed.Subnets == constructs.PublicSubnets, Taints: p.Taints,
			Accelerator: p.Accelerator(), Devices: p.Devices(),
			RunsSystemPods: p.Provisioner == constructs.ByAutoMode && p.RunsSystemPods(), // coredns precedes Karpenter
		})
	}
	return pools
}

// Endpoints implements Compute.
func (NodePools) Endpoints() []string { return nil }

// BringsDevicePlugins implements Compute. Auto Mode's serve only its own nodes.
func (NodePools) BringsDevicePlugins() bool { return false }

func (all NodePools) validate(r *Resolved) (faults fault.List) {
	for i, p := range all {
		faults.Nest(fault.At("nodePools", p.Name), p.Validate(p.Name, r.Vpc))
		if i == 0 {
			faults.Nest(fault.At("tags"), p.ValidateTags(r.Tags))
		}
	}
	return faults
}

// Has reports whether the platform has a kind of compute.
func Has[T Compute](r *Resolved) bool {
	return slices.ContainsFunc(r.Compute, func(compute Compute) bool { _, is := compute.(T); return is })
}

// ClientGroups returns each security group that nodes are in, once, under a name that stays for as long as the group is in use.
func (r *Resolved) ClientGroups(cluster constructs.Cluster) map[string]string {
	groups := map[string]string{}
	for _, compute := range r.Compute {
		name, id := compute.Stack(), compute.SecurityGroupID(cluster)
		if id == cluster.NodeSecurityGroupID {
			name = stackgraph.Nodes
		}
		groups[name] = id
	}
	return groups
}
