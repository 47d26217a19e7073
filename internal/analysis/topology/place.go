package topology

import (
	"net/netip"
	"slices"
	"strings"
)

// Place is where some network interfaces are. A nil member is one that is not in this output.
type Place struct {
	Subnets []*Block
	// Groups are security groups. An EKS cluster stands for the group that EKS makes for it.
	Groups []*Block

	publicAddress Value
	// anyGroups is set if its groups are named where they cannot be read, and so may be any.
	anyGroups bool
}

// PlaceOf resolves a block's lists of subnet and security group ids.
func PlaceOf(b *Block, subnets, groups Value) Place {
	var place Place
	for _, id := range subnets.Items() {
		place.Subnets = append(place.Subnets, b.Link(id, "aws_subnet"))
	}
	for _, id := range groups.Items() {
		place.Groups = append(place.Groups, groupOf(b, id))
	}
	return place
}

func groupOf(b *Block, id Value) *Block {
	if target, attribute := id.Ref(); target != nil && strings.HasSuffix(attribute, "cluster_security_group_id") {
		return b.Link(id, clusterType)
	}
	return b.Link(id, "aws_security_group")
}

// KnownSubnets returns the place's subnets that are in this output.
func (p Place) KnownSubnets() []*Block {
	return Where(p.Subnets, func(s *Block) bool { return s != nil })
}

// In narrows the place to one of its subnets.
func (p Place) In(subnet *Block) Place {
	p.Subnets = []*Block{subnet}
	return p
}

// Vpc returns the VPC of the place, or nil.
func (p Place) Vpc() *Block {
	if subnets := p.KnownSubnets(); len(subnets) > 0 {
		return VpcOf(subnets[0])
	}
	return nil
}

// VpcOf returns the VPC that a resource names, or nil.
func VpcOf(b *Block) *Block { return b.Link(b.Get("vpc_id"), "aws_vpc") }

// Zone returns a subnet's zone name or id, or "" if it is not known.
func Zone(subnet *Block) string {
	if zone := subnet.Get("availability_zone").Or(subnet.Get("availability_zone_id")); zone.Known() {
		return zone.Text()
	}
	return ""
}

// Zones returns the place's zones, and whether all are known and spelt alike, since a name and an id may mean one zone.
func (p Place) Zones() (zones []string, known bool) {
	known = len(p.Subnets) > 0
	for _, subnet := range p.Subnets {
		zones = append(zones, Zone(subnet))
		known = known && Zone(subnet) != "" && subnet.Get("availability_zone").Absent() == p.Subnets[0].Get("availability_zone").Absent()
	}
	slices.Sort(zones)
	return slices.Compact(zones), known
}

// within reports whether the place's addresses are in a range.
func (p Place) within(cidr netip.Prefix) Verdict {
	if cidr.Bits() == 0 {
		return Sure(cidr.Addr().Is4())
	}
	verdict := noIfKnown(len(p.Subnets) > 0)
	for _, subnet := range p.Subnets {
		own, known := subnet.Get("cidr_block").Prefix()
		switch {
		case known && cidr.Bits() <= own.Bits() && cidr.Contains(own.Addr()):
			return Yes
		case !known || cidr.Overlaps(own):
			verdict = Maybe
		}
	}
	return verdict
}
