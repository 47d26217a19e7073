package gateway

import (
	"context"
	"maps"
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
	return patches{{"ec2", "ModifySubnetAttribute"}: s.modify, {"ec2", "DescribeSubnets"}: s.describe}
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
			for place, value := range s.attributes[textAt(subnet, "subnetId")] {
				element := subnet
				for name := range strings.SplitSeq(place, "/") {
					element = childOf(element, name)
				}
				element.SetText(value)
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
