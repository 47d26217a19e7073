package config

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/hyperpod"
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
	case p.Adopted(): // coredns runs already
	case !p.HasNodes():
		if p.Cluster != nil && len(p.Charts)+len(p.optionalAddons()) > 0 {
			faults.Add(fault.At("nodeGroups"), "", "is missing, so add-ons and charts have nowhere to run", "add a node group")
		}
	case sized && !p.hasSystemNodes() && !p.OnlyHyperPodNodes():
		path := fault.At("nodeGroups")
		if len(groups) == 0 {
			path = fault.At("hyperpod", "instanceGroups")
		}
		if len(groups) > 0 || len(p.HyperPod.InstanceGroups) > 0 {
			faults.Add(path, "", "are all tainted or start empty, so coredns has nowhere to run", "give one group a node from the start, and no taint")
		}
	}
	p.checkNodeRoles(faults)
	p.checkAddresses(faults)
}

func (p *Platform) hasSystemNodes() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.NodeGroups)), NodeGroup.RunsSystemPods)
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
	// take reports whether the subnet has room.
	take := func(path fault.Path, nodes int, kind constructs.SubnetKind, zone string, addresses int) bool {
		subnet := fmt.Sprintf("the %s subnet in %s", kind, zone)
		if taken[subnet] += addresses; taken[subnet] > room[kind] && room[kind] > 0 {
			faults.Warn(path, strconv.Itoa(nodes), fmt.Sprintf("nodes full of pods bring %s to %d addresses, and it has %d", subnet, taken[subnet], room[kind]),
				"use fewer nodes, spread them over more zones, or widen network.cidr before the first deploy")
			return false
		}
		return true
	}
	for _, name := range sortedKeys(p.NodeGroups) {
		group := p.NodeGroups[name].WithDefaults(vpc)
		for _, zone := range group.Zones {
			nodesPerZone := (group.Max + len(group.Zones) - 1) / len(group.Zones)
			if !take(fault.At("nodeGroups", name, "max"), group.Max, group.Subnets, zone, nodesPerZone*cmp.Or(group.MaxPods, group.Hardware().MaxPods)) {
				break
			}
		}
	}
	groups := p.instanceGroups()
	for _, name := range sortedKeys(groups) {
		group := groups[name]
		take(fault.At("hyperpod", "instanceGroups", name, "count"), *group.Count, constructs.PrivateSubnets, group.Zone, *group.Count*hyperpod.Addresses(group.InstanceType))
	}
}
