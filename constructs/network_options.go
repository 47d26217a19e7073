package constructs

import (
	"cmp"
	"fmt"
	"net/netip"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/subnetplan"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// Nat says how private subnets reach the internet.
type Nat string

// The NAT arrangements.
const (
	NatSingle  Nat = "single"  // one gateway, in the first zone
	NatPerZone Nat = "perZone" // one in each zone, so that losing a zone cuts off no other
	NatNone    Nat = "none"    // no way out
)

const defaultLogRetentionDays = 90

// NetworkOptions are the `network` section of drydock.yaml.
type NetworkOptions struct {
	// Cidr is the VPC's range, from /16 to /22. No tokens. Default: 10.0.0.0/16.
	Cidr string `yaml:"cidr"`
	// PodCidr is a second range, from /16 to /22, that gives each zone a subnet for pods. It cannot change while a cluster uses it.
	// No tokens. Default: pods take addresses from their node's subnet.
	PodCidr string `yaml:"podCidr"`
	// IPv6 gives the VPC and its subnets an IPv6 range too, and a cluster's pods and Services only IPv6 addresses.
	// A live cluster cannot switch. Default: false.
	IPv6 bool `yaml:"ipv6"`
	// Zones lists up to six zones, all by name or all by id. Append new ones:
	// a zone's position decides its subnets' ranges. No tokens. Required.
	Zones []string `yaml:"zones"`
	// Nat is how many NAT gateways give the private subnets a way out: single, perZone or none. Default: single.
	Nat Nat `yaml:"nat"`
	// ControlPlaneSubnets gives each zone a /28 with no way out, for the EKS control plane. It moves no other subnet. Default: false.
	ControlPlaneSubnets bool `yaml:"controlPlaneSubnets"`
	// SubnetCidrs are ranges of your choice for the subnets. Changing one replaces its subnet. Default: laid out by the zone's position.
	SubnetCidrs SubnetCidrs `yaml:"subnetCidrs"`
	// Endpoints lists more services to reach through interface endpoints, such as secretsmanager.
	Endpoints []string `yaml:"endpoints"`
	// FlowLogs sends the VPC's flow logs to CloudWatch Logs. Default: off.
	FlowLogs *FlowLogOptions `yaml:"flowLogs"`
}

// FlowLogOptions are the `network.flowLogs` section of drydock.yaml.
type FlowLogOptions struct {
	// Traffic is which connections are logged: all, accept or reject. Default: all.
	Traffic string `yaml:"traffic"`
	// RetentionDays is how many days the logs are kept. Default: 90.
	RetentionDays int `yaml:"retentionDays"`
}

// WithDefaults returns the options with every default filled in.
func (o NetworkOptions) WithDefaults() NetworkOptions {
	o.Cidr = cmp.Or(o.Cidr, "10.0.0.0/16")
	o.Nat = cmp.Or(o.Nat, NatSingle)
	if o.FlowLogs != nil {
		o.FlowLogs = &FlowLogOptions{
			Traffic:       cmp.Or(o.FlowLogs.Traffic, "all"),
			RetentionDays: cmp.Or(o.FlowLogs.RetentionDays, defaultLogRetentionDays),
		}
	}
	return o
}

var endpointService = check.NewFormat(`[a-z0-9]+([.-][a-z0-9]+)*`, "the short name of a service", "write it like secretsmanager or ecr.api")

// Validate reports what is wrong with the options for a network in the region.
func (o NetworkOptions) Validate(region string) fault.List {
	o = o.WithDefaults()
	var faults fault.List
	checkVpcRange(&faults, fault.At("cidr"), o.Cidr)
	check.Zones(&faults, fault.At("zones"), o.Zones, region)
	if len(o.Zones) > subnetplan.MaxZones {
		faults.Add(fault.At("zones"), "", fmt.Sprintf("lists %d zones", len(o.Zones)), fmt.Sprintf("list at most %d", subnetplan.MaxZones))
	}
	if faults.Err() == nil {
		faults.Nest(nil, o.checkSubnetRanges())
	}
	faults.Nest(nil, o.checkPodRange())
	check.OneOf(&faults, fault.At("nat"), o.Nat, NatSingle, NatPerZone, NatNone)
	check.Each(&faults, fault.At("endpoints"), o.Endpoints, func(path fault.Path, service string) {
		endpointService.Check(&faults, path, service)
		if service == "s3" {
			faults.Add(path, service, "is always reached through a gateway endpoint", "remove it")
		}
	})
	if o.FlowLogs != nil {
		check.OneOf(&faults, fault.At("flowLogs", "traffic"), o.FlowLogs.Traffic, "all", "accept", "reject")
		check.LogRetention(&faults, fault.At("flowLogs", "retentionDays"), o.FlowLogs.RetentionDays)
	}
	return faults
}

func checkVpcRange(faults *fault.List, path fault.Path, cidr string) {
	if tftext.IsToken(cidr) {
		faults.Add(path, "", "is a token, but subnets are laid out at synthesis", "give the range as text")
	}
	prefix, ok := check.Cidr(faults, path, cidr)
	if !ok {
		return
	}
	if prefix.Bits() < 16 || prefix.Bits() > subnetplan.LongestPrefix {
		faults.Add(path, cidr, "is not a usable size", fmt.Sprintf("use /16 to /%d; every pod takes an address", subnetplan.LongestPrefix))
	}
	for _, reserved := range []string{"0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4"} {
		if prefix.Overlaps(netip.MustParsePrefix(reserved)) {
			faults.Add(path, cidr, "overlaps "+reserved+", which no VPC may use", "use a private range such as 10.0.0.0/16")
		}
	}
}
