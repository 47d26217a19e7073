package constructs

import (
	"cmp"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// placeOfSubnets returns the kind of the first of SubnetIDs that is in vpc, and the zones of them all.
func (o NodeGroupOptions) placeOfSubnets(vpc Vpc) (kind SubnetKind, zones []string) {
	for _, id := range o.SubnetIDs {
		if own, zone := vpc.placeOf(id); zone != "" && !slices.Contains(zones, zone) {
			kind, zones = cmp.Or(kind, own), append(zones, zone)
		}
	}
	return kind, zones
}

// checkSubnetIDs takes the options with their defaults.
func (o NodeGroupOptions) checkSubnetIDs(faults *fault.List, vpc Vpc) {
	check.Each(faults, fault.At("subnetIds"), o.SubnetIDs, func(path fault.Path, id string) {
		switch kind, zone := vpc.placeOf(id); {
		case !subnetID.Matches(id) && check.Known(id):
			subnetID.Check(faults, path, id)
		case zone == "":
			faults.Add(path, id, "is not among the network's private or public subnets",
				"list it under network.existing, or choose subnets by `subnets` and `zones`")
		case kind != o.Subnets:
			faults.Add(path, id, "is a "+string(kind)+" subnet, and the group is in "+string(o.Subnets)+" ones", "keep to one kind")
		}
	})
	_, zones := o.placeOfSubnets(vpc)
	if len(zones) > 0 && !slices.Equal(slices.Sorted(slices.Values(zones)), slices.Sorted(slices.Values(o.Zones))) {
		faults.Add(fault.At("zones"), "", "are not the zones of subnetIds", "remove zones, since the subnets decide them")
	}
}

func (g nodeBuilder) subnetIDs() []string {
	if len(g.SubnetIDs) > 0 {
		return g.SubnetIDs
	}
	return g.Vpc.subnetIDs(g.Subnets, g.Zones)
}
