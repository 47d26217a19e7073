package reach

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

var everywhereIPv6 = netip.MustParsePrefix("::/0")

// IPv6Range returns a subnet's, which is not valid if it has none.
func IPv6Range(subnet types.Subnet) netip.Prefix {
	for _, association := range subnet.Ipv6CidrBlockAssociationSet {
		if prefix, err := netip.ParsePrefix(aws.ToString(association.Ipv6CidrBlock)); err == nil {
			return prefix
		}
	}
	return netip.Prefix{}
}

// OverIPv6 returns the VPC with ends that have their IPv6 addresses.
func (v *VPC) OverIPv6() *VPC {
	other := *v
	other.ipv6 = true
	return &other
}

// CheckIPv6WayOut says why a host that reaches the internet through a gateway of this VPC does not over IPv6.
func (v *VPC) CheckIPv6WayOut(h Host) error {
	hasGateway := v.Public(h.Subnet) || strings.HasPrefix(v.defaultRoute(h.Subnet), "nat-")
	if !hasGateway || !v.End(h.Subnet, h.Groups).Sends(End{Range: Everywhere}, 443) {
		return nil
	}
	leadsOut := func(route types.Route) bool {
		return aws.ToString(route.DestinationIpv6CidrBlock) == everywhereIPv6.String() && route.State != types.RouteStateBlackhole
	}
	switch {
	case !slices.ContainsFunc(v.table(h.Subnet).Routes, leadsOut):
		return errors.New("it has no route to ::/0")
	case !v.OverIPv6().End(h.Subnet, h.Groups).Sends(End{Range: everywhereIPv6}, 443):
		return fmt.Errorf("the security groups %v let nothing out to ::/0 on port 443", h.Groups)
	}
	return nil
}
