package platform

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
)

// NodeGroups are EKS's own nodes, sorted by name.
type NodeGroups []NodeGroup

// NodeGroup is a managed or self-managed group.
type NodeGroup struct {
	constructs.NodeGroupOptions
	Name                    string
	SelfManaged, Autoscaled bool
	// Vpc holds the group.
	Vpc constructs.Vpc
}

// Stack implements Compute.
func (NodeGroups) Stack() string { return stackgraph.Nodes }

// SecurityGroupID implements Compute.
func (NodeGroups) SecurityGroupID(c constructs.Cluster) string { return c.NodeSecurityGroupID }

// Endpoints implements Compute.
func (NodeGroups) Endpoints() []string { return nil }

// BringsDevicePlugins implements Compute.
func (NodeGroups) BringsDevicePlugins() bool { return false }

// Pools implements Compute.
func (groups NodeGroups) Pools() (pools []Pool) {
	for _, g := range groups {
		pools = append(pools, Pool{
			Path: fault.At("nodeGroups", g.Name), Stack: groups.Stack(),
			Zones: g.WithDefaults(g.Vpc).Zones, Public: g.Subnets == constructs.PublicSubnets, Taints: g.Taints,
			Accelerator: g.Hardware().Accelerator, Devices: g.Devices(), RunsSystemPods: g.RunsSystemPods(), Autoscaled: g.Autoscaled,
		})
	}
	return pools
}

// Validate implements Compute.
func (groups NodeGroups) Validate(r *Resolved) (faults fault.List) {
	for _, g := range groups {
		path := fault.At("nodeGroups", g.Name)
		check.NodeGroupName.Require(&faults, path, g.Name)
		faults.Nest(path, g.Validate(r.Vpc))
		if !g.SelfManaged {
			faults.Nest(path, g.ValidateManaged())
		}
		if g.Autoscaled {
			faults.Nest(path, g.ValidateAutoscaled(r.Tags))
		}
	}
	groups.checkRoles(&faults, r)
	return faults
}

// checkRoles finds a role that would get two access entries. Managed groups
// may share one, since EKS makes their entry itself.
func (groups NodeGroups) checkRoles(faults *fault.List, r *Resolved) {
	type use struct {
		by          string
		managedOnly bool
	}
	uses := map[string]use{}
	if r.Cluster != nil {
		for _, name := range slices.Sorted(maps.Keys(r.Cluster.Access)) {
			uses[r.Cluster.Access[name].Principal] = use{by: "cluster.access." + name}
		}
	}
	for _, group := range groups {
		earlier, used := uses[group.RoleArn]
		if group.RoleArn != "" && used && (group.SelfManaged || !earlier.managedOnly) {
			faults.Add(fault.At("nodeGroups", group.Name, "roleArn"), group.RoleArn,
				"is already admitted by "+earlier.by+", and EKS allows one entry for a principal", "give the group a role of its own")
		} else {
			uses[group.RoleArn] = use{"nodeGroups." + group.Name, !group.SelfManaged}
		}
	}
}
