package config

import (
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
)

// The stacks' names, which are also those of their state files.
const (
	NetworkStack = "network"
	ClusterStack = "cluster"
	NodesStack   = "nodes"
	AddonsStack  = "addons"

	LustreStack   = "lustre"
	HyperPodStack = "hyperpod"
	VolumesStack  = "volumes"

	EfsStack   = "efs"
	NomadStack = "nomad"
)

// StackNames lists every stack that a platform can have, in deploy order.
func StackNames() []string {
	return []string{NetworkStack, EfsStack, LustreStack, ClusterStack, NodesStack, HyperPodStack, AddonsStack, VolumesStack, NomadStack}
}

// Needs reports whether the configuration has anything to put in a stack.
func (p *Platform) Needs(stack string) bool { return p.Builds(stack) || len(p.imported[stack]) > 0 }

// Builds is Needs for the configuration's sections alone, without `imports`.
func (p *Platform) Builds(stack string) bool {
	switch stack {
	case NetworkStack:
		return p.Network.Existing == nil
	case ClusterStack:
		return p.Cluster != nil
	case NodesStack:
		return len(p.NodeGroups) > 0
	case AddonsStack:
		if p.Adopted() { // it has its own coredns
			return len(p.Namespaces)+len(p.Identities)+len(p.Charts)+len(p.optionalAddons())+len(p.DevicePlugins()) > 0
		}
		return p.HasNodes() || len(p.Namespaces)+len(p.Identities) > 0
	case LustreStack:
		return p.Lustre != nil
	case HyperPodStack:
		return p.HyperPod != nil
	case VolumesStack:
		return p.Lustre != nil && p.HasNodes()
	case EfsStack:
		return p.Nomad != nil && p.Nomad.Efs != nil
	case NomadStack:
		return p.Nomad != nil
	default:
		return false
	}
}

func (p *Platform) checkStacks(faults *fault.List) {
	check.Each(faults, fault.At("retire"), p.Retire, func(path fault.Path, stack string) {
		check.OneOf(faults, path, stack, StackNames()...)
		if p.Needs(stack) {
			faults.Add(path, stack, "is still needed by the configuration", "remove the sections that fill it, or take it off this list")
		}
	})
	if !slices.ContainsFunc(StackNames(), p.Needs) && len(p.Retire) == 0 {
		faults.Add(fault.At("cluster"), "", "is missing, so there is nothing to build in the existing network", "add a cluster or a nomad section")
	}
}
