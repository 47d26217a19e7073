package config

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/subnetplan"
)

func (p *Platform) checkNodeGroups(faults *fault.List) {
	for _, name := range sortedKeys(p.NodeGroups) {
		check.NodeGroupName.Require(faults, fault.At("nodeGroups", name), name)
		faults.Nest(fault.At("nodeGroups", name), p.NodeGroups[name].Validate(p.Network.Vpc()))
		if group := p.NodeGroups[name]; p.Autoscaled(group) {
			faults.Nest(fault.At("nodeGroups", name), group.ValidateAutoscaled(p.Tags))
		}
	}
	groups := slices.Collect(maps.Values(p.NodeGroups))
	sized := !slices.ContainsFunc(groups, func(g NodeGroup) bool { return max(g.Min, g.Max) < 1 })
	switch {
	case len(groups) == 0:
		if p.Cluster != nil && len(p.Charts)+len(p.optionalAddons()) > 0 {
			faults.Add(fault.At("nodeGroups"), "", "is missing, so add-ons and charts have nowhere to run", "add a node group")
		}
	case sized && !slices.ContainsFunc(groups, NodeGroup.RunsSystemPods):
		faults.Add(fault.At("nodeGroups"), "", "are all tainted or start empty, so coredns has nowhere to run", "give one group a min of 1 or more and no taint")
	}
	p.checkNodeRoles(faults)
	p.checkAddresses(faults)
}

// checkNodeRoles finds a role that would get two access entries. Managed groups
// may share one, since EKS makes their entry itself.
func (p *Platform) checkNodeRoles(faults *fault.List) {
	type use struct {
		by          string
		managedOnly bool
	}
	uses := map[string]use{}
	if p.Cluster != nil {
		for _, name := range sortedKeys(p.Cluster.Access) {
			uses[p.Cluster.Access[name].Principal] = use{by: "cluster.access." + name}
		}
	}
	for _, name := range sortedKeys(p.NodeGroups) {
		group := p.NodeGroups[name]
		earlier, used := uses[group.RoleArn]
		if group.RoleArn != "" && used && (group.SelfManaged || !earlier.managedOnly) {
			faults.Add(fault.At("nodeGroups", name, "roleArn"), group.RoleArn, "is already admitted by "+earlier.by+", and EKS allows one entry for a principal", "give the group a role of its own")
		} else {
			uses[group.RoleArn] = use{"nodeGroups." + name, !group.SelfManaged}
		}
	}
}

// checkAddresses warns of subnets that full nodes, spread evenly at their groups' maximum, would exhaust.
func (p *Platform) checkAddresses(faults *fault.List) {
	if p.Network.Existing != nil || p.Network.Validate(p.Region).Err() != nil {
		return
	}
	vpc := p.Network.Vpc()
	vpcRange := netip.MustParsePrefix(vpc.Cidr)
	room := map[constructs.SubnetKind]int{
		constructs.PrivateSubnets: subnetplan.Addresses(subnetplan.Private(vpcRange, 0)),
		constructs.PublicSubnets:  subnetplan.Addresses(subnetplan.Public(vpcRange, 0)),
	}
	taken := map[string]int{}
	for _, name := range sortedKeys(p.NodeGroups) {
		group := p.NodeGroups[name].WithDefaults(vpc)
		if room[group.Subnets] == 0 {
			continue
		}
		nodesPerZone := (group.Max + len(group.Zones) - 1) / len(group.Zones)
		podsPerNode := group.MaxPods
		if podsPerNode == 0 {
			podsPerNode = group.Hardware().MaxPods
		}
		for _, zone := range group.Zones {
			subnet := fmt.Sprintf("the %s subnet in %s", group.Subnets, zone)
			if taken[subnet] += nodesPerZone * podsPerNode; taken[subnet] > room[group.Subnets] {
				faults.Warn(fault.At("nodeGroups", name, "max"), strconv.Itoa(group.Max),
					fmt.Sprintf("nodes full of pods bring %s to %d addresses, and it has %d", subnet, taken[subnet], room[group.Subnets]),
					"lower max or maxPods, add zones, or widen network.cidr before the first deploy")
				break
			}
		}
	}
}
