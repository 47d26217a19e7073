package constructs

import (
	"net/netip"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/subnetplan"
	"github.com/drydock/drydock/internal/providers/aws/subnet"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// podSubnets returns the ids of the pods' subnets by zone, or nil. They have no tag that a load balancer would go by.
func (n networkBuilder) podSubnets() map[string]string {
	if n.PodCidr == "" {
		return nil
	}
	association := n.unbound("pod-range", "aws_vpc_ipv4_cidr_block_association")
	association.AddOverride(new("vpc_id"), n.vpcID)
	association.AddOverride(new("cidr_block"), n.PodCidr)

	ids := map[string]string{}
	for position, zone := range n.Zones {
		ids[zone] = *n.subnetIn(zone, "pods-"+zone, &subnet.SubnetConfig{
			Provider: n.provider, DependsOn: n.after(association), VpcId: n.vpcID,
			CidrBlock: new(subnetplan.Pods(netip.MustParsePrefix(n.PodCidr), position).String()),
			Tags:      tftext.Map(nameTag(n.Name + "-pods-" + zone)),
		}).Id()
	}
	return ids
}

// checkPodRange takes the options with their defaults.
func (o NetworkOptions) checkPodRange() (faults fault.List) {
	if o.PodCidr == "" {
		return nil
	}
	const remedy = "use a part of 100.64.0.0/10 that the VPC does not have, such as 100.64.0.0/16"
	path := fault.At("podCidr")
	checkVpcRange(&faults, path, o.PodCidr)
	pods, podsErr := netip.ParsePrefix(o.PodCidr)
	vpc, vpcErr := netip.ParsePrefix(o.Cidr)
	switch {
	case len(faults) > 0 || podsErr != nil || vpcErr != nil:
	case o.IPv6:
		faults.Add(path, o.PodCidr, "is of no use with ipv6, whose pods take no IPv4 address, and EKS does not combine the two", "remove one")
	case pods.Overlaps(vpc):
		faults.Add(path, o.PodCidr, "overlaps the VPC's "+o.Cidr, remedy)
	case !mayJoin(vpc, pods):
		faults.Add(path, o.PodCidr, "is a range that AWS does not add to a VPC of "+o.Cidr, remedy)
	}
	return faults
}

// mayJoin reports whether EC2 associates a second range with a VPC. A private one must be of the same block as the first.
func mayJoin(first, second netip.Prefix) bool {
	in := func(block string, prefix netip.Prefix) bool { return netip.MustParsePrefix(block).Overlaps(prefix) }
	if in("198.19.0.0/16", second) || in("172.31.0.0/16", second) || in("10.0.0.0/16", second) && in("10.0.0.0/15", first) {
		return false
	}
	return !slices.ContainsFunc([]string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"}, func(block string) bool {
		return in(block, second) && !in(block, first)
	})
}
