package config

import (
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// Network is the `network` section.
type Network struct {
	constructs.NetworkOptions `yaml:",inline"`
	// Existing uses a VPC that you have, and creates none. Beside it, cidr and
	// nat describe that VPC so that the other sections can be checked.
	Existing *constructs.Vpc `yaml:"existing"`
}

// vpc returns the network as far as it is known before a deploy: the subnets
// of a network that Drydock creates have placeholders for ids.
func (n Network) vpc() constructs.Vpc {
	if n.Existing != nil {
		vpc := *n.Existing
		vpc.Zones, vpc.Cidr = n.Zones, n.Cidr
		return vpc
	}
	vpc := constructs.Vpc{Zones: n.Zones, Cidr: n.WithDefaults().Cidr, PublicSubnets: map[string]string{}, PrivateSubnets: map[string]string{}}
	for _, zone := range n.Zones {
		vpc.PublicSubnets[zone], vpc.PrivateSubnets[zone] = "public-"+zone, "private-"+zone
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
