package gateway

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// subnetAttributes maps the parameters of ModifySubnetAttribute that moto drops to their places in a description.
var subnetAttributes = map[string]string{
	"EnableDns64.Value":                             "enableDns64",
	"EnableResourceNameDnsARecordOnLaunch.Value":    "privateDnsNameOptionsOnLaunch/enableResourceNameDnsARecord",
	"EnableResourceNameDnsAAAARecordOnLaunch.Value": "privateDnsNameOptionsOnLaunch/enableResourceNameDnsAAAARecord",
	"PrivateDnsHostnameTypeOnLaunch":                "privateDnsNameOptionsOnLaunch/hostnameType",
}

// subnetDefaults are EC2's, which moto leaves out. The provider sets no host name option on a new subnet that shows none.
var subnetDefaults = map[string]string{
	"privateDnsNameOptionsOnLaunch/enableResourceNameDnsARecord":    "false",
	"privateDnsNameOptionsOnLaunch/enableResourceNameDnsAAAARecord": "false",
	"privateDnsNameOptionsOnLaunch/hostnameType":                    "ip-name",
}

// subnetFilters maps the filters that moto lacks to where they look.
var subnetFilters = map[string]string{
	"ipv6-cidr-block-association.association-id": "ipv6CidrBlockAssociationSet/item/associationId",
	"availability-zone-id":                       "availabilityZoneId",
	"map-public-ip-on-launch":                    "mapPublicIpOnLaunch",
}

// subnets keeps the attributes of each subnet, by their places.
type subnets struct {
	moto       moto
	attributes map[string]map[string]string
}

func subnetPatches(m moto) patches {
	s := subnets{m, map[string]map[string]string{}}
	return patches{{"ec2", "CreateSubnet"}: s.create, {"ec2", "ModifySubnetAttribute"}: s.modify, {"ec2", "DescribeSubnets"}: s.describe}
}

// localZone matches what follows the region in the name of a Local Zone, as in us-west-2-lax-1a.
var localZone = regexp.MustCompile(`^-[a-z]{3}-\d[a-z]$`)

// create takes any Local Zone of the region to exist. moto has none, and so is told the first ordinary zone.
func (s subnets) create(ctx context.Context, c *call) (*reply, error) {
	zone := c.form.Get("AvailabilityZone")
	if rest, inRegion := strings.CutPrefix(zone, c.region); !inRegion || !localZone.MatchString(rest) {
		return s.moto.forward(ctx, c)
	}
	c.form.Set("AvailabilityZone", c.region+"a")
	return s.moto.edited(func(root *etree.Element) {
		subnet := root.SelectElement("subnet")
		setText(subnet, "availabilityZone", zone)
		s.attributes[textAt(subnet, "subnetId")] = map[string]string{"availabilityZone": zone}
	})(ctx, c)
}

func (s subnets) modify(ctx context.Context, c *call) (*reply, error) {
	id := c.form.Get("SubnetId")
	if s.attributes[id] == nil {
		s.attributes[id] = map[string]string{}
	}
	for parameter, place := range subnetAttributes {
		if c.form.Has(parameter) {
			s.attributes[id][place] = c.form.Get(parameter)
		}
	}
	return s.moto.forward(ctx, c)
}

func (s subnets) describe(ctx context.Context, c *call) (*reply, error) {
	filters := c.filters()
	c.keepFilters(func(name string) bool { return subnetFilters[name] == "" })
	return s.moto.edited(func(root *etree.Element) {
		for _, subnet := range root.FindElements("subnetSet/item") {
			attributes := maps.Clone(subnetDefaults)
			maps.Copy(attributes, s.attributes[textAt(subnet, "subnetId")])
			for place, value := range attributes {
				element := subnet
				for name := range strings.SplitSeq(place, "/") {
					element = childOf(element, name)
				}
				element.SetText(value)
			}
			// moto lists only the ranges that are associated, and garbles that word.
			for _, state := range subnet.FindElements("ipv6CidrBlockAssociationSet/item/ipv6CidrBlockState") {
				state.Child = nil
				setText(state, "state", "associated")
			}
			failsFilter := func(name string) bool {
				return subnetFilters[name] != "" && !slices.Contains(filters[name], textAt(subnet, subnetFilters[name]))
			}
			if slices.ContainsFunc(slices.Collect(maps.Keys(filters)), failsFilter) {
				subnet.Parent().RemoveChild(subnet)
			}
		}
	})(ctx, c)
}
