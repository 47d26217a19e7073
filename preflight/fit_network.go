package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var networkFitRules = []Rule{
	{
		ID: "subnet-misplaced", Summary: "A subnet is outside its VPC's ranges or its region, or overlaps another.", check: checkSubnetRanges, scope: ofType("aws_subnet", "cidr_block"),
		Consequence: "EC2 refuses the subnet.",
		Remedy:      "Give each subnet its own part of the VPC's range, in a zone of the provider's region.",
	},
	{
		ID: "vpc-mismatch", Summary: "A cluster's subnets, its nodes' and their security groups are not all in one VPC.", check: checkOneVpc, scope: ofNodeSubnets,
		Consequence: "AWS refuses the cluster or the group with a 400.",
		Remedy:      "Take them all from the cluster's VPC.",
	},
}

func checkSubnetRanges(p *platform, report reporter) {
	subnets := p.Of("aws_subnet")
	for i, subnet := range subnets {
		if zone, region := subnet.Get("availability_zone"), subnet.Region(); zone.Known() && region.Known() && !strings.HasPrefix(zone.Text(), region.Text()) {
			report(subnet, "its zone %s is not in %s", zone, region)
		}
		own, known := subnet.Get("cidr_block").Prefix()
		vpc := topology.VpcOf(subnet)
		if !known || vpc == nil {
			continue
		}
		secondary, complete := vpc.Attached("aws_vpc_ipv4_cidr_block_association", "vpc_id")
		if complete && every(append(secondary, vpc), func(b *block) bool {
			outer, known := b.Get("cidr_block").Prefix()
			return known && (outer.Bits() > own.Bits() || !outer.Contains(own.Addr()))
		}) {
			report(subnet, "%s is outside its VPC's %s", own, vpc.Get("cidr_block"))
		}
		if j := slices.IndexFunc(subnets[:i], func(other *block) bool {
			theirs, known := other.Get("cidr_block").Prefix()
			return known && theirs.Overlaps(own) && topology.VpcOf(other) == vpc
		}); j >= 0 {
			report(subnet, "%s overlaps %s", own, subnets[j])
		}
	}
}

func checkOneVpc(p *platform, report reporter) {
	check := func(at *block, place topology.Place, vpc *block) {
		for _, member := range slices.Concat(place.Subnets, place.Groups) {
			if member != nil && vpc != nil && topology.VpcOf(member) != nil && topology.VpcOf(member) != vpc {
				report(at, "%s is not in %s", member, vpc)
				return
			}
		}
	}
	for _, c := range p.Clusters {
		check(c.Block, c.ControlPlane, c.ControlPlane.Vpc())
	}
	for _, f := range p.Nodes() {
		if f.Kind == topology.Managed {
			check(f.Block, f.Place, f.Cluster.ControlPlane.Vpc())
		} else {
			check(f.Block, f.Place, f.Place.Vpc()) // such nodes can join from a peered VPC
		}
	}
}
