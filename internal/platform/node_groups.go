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
		placed := g.WithDefaults(g.Vpc)
		pools = append(pools, Pool{
			Path: fault.At("nodeGroups", g.Name), Stack: groups.Stack(),
			Zones: placed.Zones, Public: placed.Subnets == constructs.PublicSubnets, Taints: g.Taints,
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
		faults.Nest(path, g.ValidateTags(r.Tags))
		if g.SelfManaged {
			faults.Nest(path, g.ValidateSelfManaged())
		} else {
			faults.Nest(path, g.ValidateManaged())
		}
		if g.Autoscaled {
			faults.Nest(path, g.ValidateAutoscaled(r.Tags))
		}
	}
	groups.checkRoles(&faults, r)
	groups.checkNames(&faults)
	groups.checkWindows(&faults, r)
	return faults
}

// HaveOwnTemplates reports whether any group has a launch template of the user's.
func (groups NodeGroups) HaveOwnTemplates() bool {
	return slices.ContainsFunc(groups, func(g NodeGroup) bool { return g.LaunchTemplate != nil })
}

// HaveOwnRules reports whether any group has a security group of its own.
func (groups NodeGroups) HaveOwnRules() bool {
	return slices.ContainsFunc(groups, func(g NodeGroup) bool { return g.AllowFrom != nil })
}

// checkNames finds two groups of one kind with the same exact name.
func (groups NodeGroups) checkNames(faults *fault.List) {
	for i, group := range groups {
		same := func(other NodeGroup) bool {
			return other.GroupName == group.GroupName && other.SelfManaged == group.SelfManaged
		}
		if first := slices.IndexFunc(groups, same); group.GroupName != "" && first < i {
			faults.Add(fault.At("nodeGroups", group.Name, "groupName"), group.GroupName,
				"is also the name of nodeGroups."+groups[first].Name, "give each group its own")
		}
	}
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
