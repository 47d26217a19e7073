package constructs

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// SubnetKind chooses between a VPC's sets of subnets.
type SubnetKind string

// The kinds of subnet.
const (
	PrivateSubnets SubnetKind = "private"
	PublicSubnets  SubnetKind = "public"
	// ControlPlaneSubnets hold nothing but the network interfaces of an EKS control plane.
	ControlPlaneSubnets SubnetKind = "controlPlane"
)

// Vpc is all that other constructs need of a network. Take it from a Network,
// or fill it in for a VPC that you have.
type Vpc struct {
	// ID is the VPC's id. DNS support and DNS host names must be on.
	ID string `yaml:"vpcId"`
	// PrivateSubnets maps zones to the ids of their private subnets.
	PrivateSubnets map[string]string `yaml:"privateSubnets"`
	// PublicSubnets maps zones to the ids of their public subnets.
	PublicSubnets map[string]string `yaml:"publicSubnets"`
	// ControlPlaneSubnets maps zones to the ids of subnets for the EKS control plane alone.
	ControlPlaneSubnets map[string]string `yaml:"controlPlaneSubnets"`
	// MorePrivateSubnets maps zones to lists of further private subnets, which a node group's subnetIds can choose.
	MorePrivateSubnets map[string][]string `yaml:"morePrivateSubnets"`
	// MorePublicSubnets maps zones to lists of further public subnets, which a node group's subnetIds can choose.
	MorePublicSubnets map[string][]string `yaml:"morePublicSubnets"`
	// Zones lists the zones in the order that defaults follow. No tokens.
	Zones []string `yaml:"-"`
	// Cidr is the VPC's range. Default: looked up where it is needed.
	Cidr string `yaml:"-"`
	// PodSubnets maps every zone to the id of a private subnet for pods. A cluster then has its CNI use them. Default: none.
	PodSubnets map[string]string `yaml:"-"`
	// PodCidr is the range that holds PodSubnets. Required with them.
	PodCidr string `yaml:"-"`
	// IPv6 says that every subnet has an IPv6 range too, and assigns addresses from it. A cluster in it is of that family.
	IPv6 bool `yaml:"-"`
	// IPv6Cidr is the VPC's IPv6 range. Default: looked up where it is needed.
	IPv6Cidr string `yaml:"-"`
}

var (
	vpcID    = check.ID("vpc", "a VPC")
	subnetID = check.ID("subnet", "a subnet")
)

// Validate reports missing and malformed ids, and subnets outside Zones.
func (v Vpc) Validate() fault.List {
	var faults fault.List
	vpcID.Require(&faults, fault.At("vpcId"), v.ID)
	if len(v.PrivateSubnets)+len(v.PublicSubnets) == 0 {
		faults.Add(fault.At("privateSubnets"), "", "is missing", "map each zone to the id of its subnet")
	}
	seen := map[string]bool{}
	checkSubnet := func(path fault.Path, id string) {
		subnetID.Require(&faults, path, id)
		if seen[id] && id != "" {
			faults.Add(path, id, "is given twice", "give each subnet once")
		}
		seen[id] = true
	}
	for _, kind := range []SubnetKind{PrivateSubnets, PublicSubnets, ControlPlaneSubnets} {
		key, subnets := string(kind)+"Subnets", v.subnets(kind)
		for _, zone := range slices.Sorted(maps.Keys(subnets)) {
			checkSubnet(fault.At(key, zone), subnets[zone])
			if !slices.Contains(v.Zones, zone) {
				faults.Add(fault.At(key, zone), zone, "is not one of the network's zones", "add it to zones")
			}
		}
		moreKey, more := v.moreSubnets(kind)
		for _, zone := range slices.Sorted(maps.Keys(more)) {
			check.Each(&faults, fault.At(moreKey, zone), more[zone], checkSubnet)
			if _, hasFirst := subnets[zone]; !hasFirst {
				faults.Add(fault.At(moreKey, zone), zone, "is not in "+key, "put the zone's first subnet there")
			}
		}
	}
	return faults
}

func (v Vpc) subnets(kind SubnetKind) map[string]string {
	switch kind {
	case PublicSubnets:
		return v.PublicSubnets
	case ControlPlaneSubnets:
		return v.ControlPlaneSubnets
	default:
		return v.PrivateSubnets
	}
}

// moreSubnets returns the further subnets of a kind, and their key.
func (v Vpc) moreSubnets(kind SubnetKind) (key string, byZone map[string][]string) {
	switch kind {
	case PrivateSubnets:
		return "morePrivateSubnets", v.MorePrivateSubnets
	case PublicSubnets:
		return "morePublicSubnets", v.MorePublicSubnets
	default:
		return "", nil
	}
}

// placeOf finds a subnet that nodes may be in. The zone is empty if there is none with that id.
func (v Vpc) placeOf(id string) (kind SubnetKind, zone string) {
	for _, kind := range []SubnetKind{PrivateSubnets, PublicSubnets} {
		_, more := v.moreSubnets(kind)
		for _, zone := range v.zonesWith(kind) {
			if v.subnets(kind)[zone] == id || slices.Contains(more[zone], id) {
				return kind, zone
			}
		}
	}
	return "", ""
}

// zonesWith returns the zones that have a subnet of the kind, in order.
func (v Vpc) zonesWith(kind SubnetKind) []string {
	var zones []string
	for _, zone := range v.Zones {
		if v.subnets(kind)[zone] != "" && !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	return zones
}

func (v Vpc) subnetIDs(kind SubnetKind, zones []string) []string {
	ids := make([]string, len(zones))
	for i, zone := range zones {
		ids[i] = v.subnets(kind)[zone]
	}
	return ids
}

// checkPlacement checks the `subnets` and `zones` options of something placed in the VPC, in private or public subnets or in others.
func (v Vpc) checkPlacement(faults *fault.List, kind SubnetKind, zones []string, others ...SubnetKind) {
	kinds := append([]SubnetKind{PrivateSubnets, PublicSubnets}, others...)
	check.OneOf(faults, fault.At("subnets"), kind, kinds...)
	if len(v.Zones) == 0 || !slices.Contains(kinds, kind) {
		return // the network's own fault, or the kind's
	}
	available := v.zonesWith(kind)
	if len(available) == 0 {
		faults.Add(fault.At("subnets"), string(kind), "names subnets that the network does not have", "give the network such subnets, or choose the other kind")
		return
	}
	check.Each(faults, fault.At("zones"), zones, func(path fault.Path, zone string) {
		if !slices.Contains(available, zone) {
			faults.Add(path, zone, "has no "+string(kind)+" subnet in the network", check.Choose("", available))
		}
	})
}

// checkWiring checks a Vpc that a Go caller passed as a prop.
func (v Vpc) checkWiring(faults *fault.List) {
	faults.Nest(fault.At("Vpc"), v.Validate())
	check.Zones(faults, fault.At("Vpc", "Zones"), v.Zones, "")
	v.checkPodSubnets(faults)
}

// zoneOrFirst defaults the zone of something that is in one private subnet.
func (v Vpc) zoneOrFirst(zone string) string {
	if zones := v.zonesWith(PrivateSubnets); zone == "" && len(zones) > 0 {
		return zones[0]
	}
	return zone
}

// checkZone checks the zone of something that is in one private subnet.
func (v Vpc) checkZone(faults *fault.List, path fault.Path, zone string) {
	switch available := v.zonesWith(PrivateSubnets); {
	case len(v.Zones) == 0: // the network's own fault
	case len(available) == 0:
		faults.Add(path, zone, "needs a private subnet, and the network has none", "give the network one")
	case zone != "" && !slices.Contains(available, zone):
		faults.Add(path, zone, "has no private subnet in the network", check.Choose("", available))
	}
}
