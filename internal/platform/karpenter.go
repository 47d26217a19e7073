package platform

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// Karpenter is the add-on, with its pools.
type Karpenter struct {
	Options constructs.KarpenterOptions
	NodePools
}

// Stack implements Compute.
func (Karpenter) Stack() string { return stackgraph.Addons }

// SecurityGroupID implements Compute.
func (Karpenter) SecurityGroupID(c constructs.Cluster) string { return c.NodeSecurityGroupID }

// Validate implements Compute.
func (k Karpenter) Validate(r *Resolved) fault.List {
	faults := k.validate(r)
	onNodes := slices.ContainsFunc(r.SystemPools(), func(p Pool) bool { return !p.OnDemand && p.Path[0] != "fargateProfiles" })
	onFargate := ComputeOf[Fargate](r).first(func(o constructs.FargateProfileOptions) bool {
		return o.Selects("kube-system", map[string]string{"app.kubernetes.io/name": "karpenter"})
	}) != ""
	if onFargate && k.Options.Binding != constructs.Irsa && ComputeOf[Fargate](r).Taking("kube-system") == "" { // else Fargate says so
		faults.Add(fault.At("addons", "karpenter"), "", "runs on Fargate, which lacks Pod Identity", "write `binding: irsa`")
	}
	if !r.Adopted && !onNodes && !onFargate {
		faults.Add(fault.At("addons", "karpenter"), "", "has nowhere to run, since it refuses the nodes of any pool, Auto Mode's too",
			"add a node group with a node from the start, and no taint but CriticalAddonsOnly; or a Fargate profile for kube-system")
	}
	for _, pool := range k.NodePools {
		if Has[AutoMode](r) && slices.Contains(constructs.AutoModeOptions{}.Pools(), pool.Name) {
			faults.Add(fault.At("nodePools", pool.Name), pool.Name, "is the name of one of Auto Mode's own pools", "choose another")
		}
	}
	return faults
}

// HasRoomForOneKarpenter reports whether a second replica, which wants another node in another zone, might find no place.
func (r *Resolved) HasRoomForOneKarpenter() bool {
	var nodes int
	var zones []string
	for _, group := range ComputeOf[NodeGroups](r) {
		if placed := group.WithDefaults(group.Vpc); group.RunsSystemPods() {
			nodes, zones = nodes+min(*placed.Desired, max(placed.Min, 1)), append(zones, placed.Zones...)
		}
	}
	slices.Sort(zones)
	return !r.Adopted && (nodes < 2 || len(slices.Compact(zones)) < 2)
}
