package config

import (
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// Network is the `network` section.
type Network struct {
	constructs.NetworkOptions `yaml:",inline"`
	// Existing uses a VPC that you have, and creates none. With it, `cidr`, `ipv6` and `nat` only describe that VPC, so that the other sections
	// can be checked.
	Existing *constructs.Vpc `yaml:"existing"`
}

// vpc returns the network as far as it is known before a deploy: the subnets
// of a network that Drydock creates have placeholders for ids.
func (n Network) vpc() constructs.Vpc {
	if n.Existing != nil {
		vpc := *n.Existing
		vpc.Zones, vpc.Cidr, vpc.IPv6 = n.Zones, n.Cidr, n.IPv6
		return vpc
	}
	vpc := constructs.Vpc{Zones: n.Zones, Cidr: n.WithDefaults().Cidr, PublicSubnets: map[string]string{}, PrivateSubnets: map[string]string{}}
	for _, zone := range n.Zones {
		vpc.PublicSubnets[zone], vpc.PrivateSubnets[zone] = "public-"+zone, "private-"+zone
	}
	if vpc.IPv6 = n.IPv6; n.PodCidr != "" {
		vpc.PodCidr, vpc.PodSubnets = n.PodCidr, map[string]string{}
		for _, zone := range n.Zones {
			vpc.PodSubnets[zone] = "pods-" + zone
		}
	}
	if n.ControlPlaneSubnets {
		vpc.ControlPlaneSubnets = map[string]string{}
		for _, zone := range n.Zones {
			vpc.ControlPlaneSubnets[zone] = "control-plane-" + zone
		}
	}
	return vpc
}

func (n Network) validate(region string) fault.List {
	if n.Existing == nil {
		return n.Validate(region)
	}
	var faults fault.List
	faults.Nest(fault.At("existing"), n.vpc().Validate())
	check.Zones(&faults, fault.At("zones"), n.Zones, region)
	check.Cidr(&faults, fault.At("cidr"), n.Cidr)
	check.OneOf(&faults, fault.At("nat"), n.Nat, constructs.NatSingle, constructs.NatPerZone, constructs.NatNone)
	const problem, remedy = "cannot be added to an existing VPC", "remove it, and set it up where the VPC is managed"
	if n.PodCidr != "" {
		faults.Add(fault.At("podCidr"), n.PodCidr, problem, "remove it, and name your own subnets in addons.vpcCni.values.eniConfig")
	}
	if n.FlowLogs != nil {
		faults.Add(fault.At("flowLogs"), "", problem, remedy)
	}
	if n.ControlPlaneSubnets {
		faults.Add(fault.At("controlPlaneSubnets"), "true", problem, "remove it, and list your own under existing.controlPlaneSubnets")
	}
	if ranges := n.SubnetCidrs; len(ranges.Private)+len(ranges.Public)+len(ranges.ControlPlane) > 0 {
		faults.Add(fault.At("subnetCidrs"), "", problem, remedy)
	}
	if len(n.Endpoints) > 0 {
		faults.Add(fault.At("endpoints"), "", problem, remedy)
	}
	return faults
}

// checkPodNetwork reports the sections that do not go with IPv6, or with a range for pods.
func (p *Platform) checkPodNetwork(faults *fault.List, r *resolution) {
	if p.HyperPod != nil && (p.Network.IPv6 || p.Network.PodCidr != "") {
		faults.Add(fault.At("hyperpod"), "", "is not set up for network.ipv6 or network.podCidr", "remove one of the two")
	}
	if !p.Network.IPv6 {
		return
	}
	if r.Adopted {
		faults.Add(fault.At("network", "ipv6"), "true", "is not read for an adopted cluster, which keeps its family", "remove it")
	}
	if all := r.Lustres(); len(all) > 0 && r.HasNodes() {
		faults.Add(all[0].Path, "", "has a CSI driver that AWS does not support in an IPv6 cluster", "remove it, or network.ipv6")
	}
	istio := p.Addons.Istio
	if istio != nil && istio.WithDefaults().Gateway != constructs.NoGateway && p.Addons.LoadBalancerController == nil {
		faults.Add(fault.At("addons", "istio", "gateway"), "", "needs a load balancer with IP targets, since the pods have IPv6 addresses",
			"add addons.loadBalancerController")
	}
}
