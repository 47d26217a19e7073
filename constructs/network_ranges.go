package constructs

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/subnetplan"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// SubnetCidrs are the `network.subnetCidrs` section of drydock.yaml.
type SubnetCidrs struct {
	// Private maps zones to the ranges of their private subnets. No tokens.
	Private map[string]string `yaml:"private"`
	// Public maps zones to the ranges of their public subnets. No tokens.
	Public map[string]string `yaml:"public"`
	// ControlPlane maps zones to the ranges of the control plane's subnets. No tokens.
	ControlPlane map[string]string `yaml:"controlPlane"`
}

func (c SubnetCidrs) of(kind SubnetKind) map[string]string {
	return map[SubnetKind]map[string]string{PrivateSubnets: c.Private, PublicSubnets: c.Public, ControlPlaneSubnets: c.ControlPlane}[kind]
}

// subnetRange is for valid options with their defaults.
func (o NetworkOptions) subnetRange(kind SubnetKind, zone string) netip.Prefix {
	if given, isGiven := o.SubnetCidrs.of(kind)[zone]; isGiven {
		return netip.MustParsePrefix(given)
	}
	return subnetLayouts[kind].layOut(netip.MustParsePrefix(o.Cidr), slices.Index(o.Zones, zone))
}

// checkSubnetRanges takes options whose range and zones are valid.
func (o NetworkOptions) checkSubnetRanges() (faults fault.List) {
	vpc, kinds := netip.MustParsePrefix(o.Cidr), []SubnetKind{PrivateSubnets, PublicSubnets}
	if o.ControlPlaneSubnets {
		kinds = append(kinds, ControlPlaneSubnets)
		room := subnetplan.ControlPlaneZones(vpc)
		if slices.ContainsFunc(o.Zones[min(room, len(o.Zones)):], func(zone string) bool { return o.SubnetCidrs.ControlPlane[zone] == "" }) {
			faults.Add(fault.At("controlPlaneSubnets"), "true", fmt.Sprintf("fit only %d zones of %s", room, o.Cidr),
				"give the others' ranges under subnetCidrs.controlPlane")
		}
	} else if len(o.SubnetCidrs.ControlPlane) > 0 {
		faults.Add(fault.At("subnetCidrs", "controlPlane"), "", "is for subnets that the network does not have",
			"add `controlPlaneSubnets: true`")
	}
	eachGiven := func(visit func(path fault.Path, kind SubnetKind, zone, cidr string)) {
		for _, kind := range kinds {
			for _, zone := range slices.Sorted(maps.Keys(o.SubnetCidrs.of(kind))) {
				visit(fault.At("subnetCidrs", string(kind), zone), kind, zone, o.SubnetCidrs.of(kind)[zone])
			}
		}
	}
	eachGiven(func(path fault.Path, _ SubnetKind, zone, cidr string) {
		if !slices.Contains(o.Zones, zone) {
			faults.Add(path, zone, "is not one of the network's zones", check.Choose(zone, o.Zones))
		}
		checkSubnetRange(&faults, path, cidr, vpc)
	})
	if len(faults) > 0 {
		return faults
	}
	eachGiven(func(path fault.Path, kind SubnetKind, zone, cidr string) {
		for _, otherKind := range kinds {
			for _, otherZone := range o.Zones {
				other := o.subnetRange(otherKind, otherZone)
				if (otherKind != kind || otherZone != zone) && other.Overlaps(netip.MustParsePrefix(cidr)) {
					faults.Add(path, cidr, fmt.Sprintf("overlaps %s, the %s subnet in %s", other, otherKind, otherZone),
						"give one of the two another range")
					return
				}
			}
		}
	})
	return faults
}

func checkSubnetRange(faults *fault.List, path fault.Path, cidr string, vpc netip.Prefix) {
	check.Required(faults, path, cidr, "give a range inside "+vpc.String()+", or remove the zone")
	if tftext.IsToken(cidr) {
		faults.Add(path, "", "is a token, but subnets are laid out at synthesis", "give the range as text")
	}
	prefix, ok := check.Cidr(faults, path, cidr)
	if ok && (!vpc.Contains(prefix.Addr()) || prefix.Bits() < vpc.Bits() || prefix.Bits() > 28) {
		faults.Add(path, cidr, "is not a subnet that the VPC can have", "give a range inside "+vpc.String()+", no smaller than /28")
	}
}
