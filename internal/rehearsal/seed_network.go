package rehearsal

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/catalog/subnetplan"
	"github.com/drydock/drydock/internal/input/check"
)

// checkZones says at once what would otherwise show as a failed subnet.
func (r *Session) checkZones(ctx context.Context) error {
	out, err := r.Stage.AWS.EC2.DescribeAvailabilityZones(ctx, nil)
	if err != nil {
		return fmt.Errorf("moto does not know the region %s: %w; rehearse with another", r.platform.Region, err)
	}
	var known []string
	for _, zone := range out.AvailabilityZones {
		known = append(known, aws.ToString(zone.ZoneName), aws.ToString(zone.ZoneId))
	}
	for _, zone := range r.platform.Network.Zones {
		if !slices.Contains(known, zone) {
			return fmt.Errorf("moto does not know the zone %s, though your account may; rehearse with some of %s", zone, strings.Join(known, ", "))
		}
	}
	return nil
}

// seedNetwork makes a VPC like the one in network.existing. moto chooses the ids, so the configuration is given those.
func (r *Session) seedNetwork(ctx context.Context) error {
	network := r.platform.Network
	if network.Existing == nil {
		return nil
	}
	cidr, err := netip.ParsePrefix(network.WithDefaults().Cidr)
	if err != nil {
		return err
	}
	r.standIn("your VPC " + network.Existing.ID + " and its subnets, by bare ones with other ids, whose routes are taken to lead everywhere")
	if err := r.replaceID(&network.Existing.ID, func() (*string, error) { return r.createVpc(ctx, cidr) }); err != nil {
		return err
	}
	for i, zone := range network.Zones {
		if err := r.seedZone(ctx, cidr, zone, i); err != nil {
			return err
		}
	}
	return nil
}

func (r *Session) seedZone(ctx context.Context, cidr netip.Prefix, zone string, position int) error {
	vpc := r.platform.Network.Existing
	replace := func(id *string, roleTag string, layOut func(netip.Prefix, int) netip.Prefix) error {
		return r.replaceID(id, func() (*string, error) { return r.createSubnet(ctx, vpc.ID, zone, layOut(cidr, position), roleTag) })
	}
	for _, side := range []struct {
		first   map[string]string
		more    []string
		layOut  func(netip.Prefix, int) netip.Prefix
		roleTag string
	}{
		{vpc.PrivateSubnets, vpc.MorePrivateSubnets[zone], subnetplan.Private, "kubernetes.io/role/internal-elb"},
		{vpc.PublicSubnets, vpc.MorePublicSubnets[zone], subnetplan.Public, "kubernetes.io/role/elb"},
		{vpc.ControlPlaneSubnets, nil, r.spareRange, ""},
	} {
		if id := side.first[zone]; id != "" {
			if err := replace(&id, side.roleTag, side.layOut); err != nil {
				return err
			}
			side.first[zone] = id
		}
		for i := range side.more {
			if err := replace(&side.more[i], side.roleTag, r.spareRange); err != nil {
				return err
			}
		}
	}
	return nil
}

// spareRange returns one that no stand-in has yet.
func (r *Session) spareRange(vpc netip.Prefix, _ int) netip.Prefix {
	number := 0
	for !r.isNew(fmt.Sprint("spare range ", number)) {
		number++
	}
	return subnetplan.Spare(vpc, number)
}

func (r *Session) createVpc(ctx context.Context, cidr netip.Prefix) (*string, error) {
	out, err := r.Stage.AWS.EC2.CreateVpc(ctx, &ec2.CreateVpcInput{
		CidrBlock: new(cidr.String()), AmazonProvidedIpv6CidrBlock: &r.platform.Network.IPv6,
	})
	if err != nil {
		return nil, err
	}
	names := &ec2.ModifyVpcAttributeInput{VpcId: out.Vpc.VpcId, EnableDnsHostnames: &types.AttributeBooleanValue{Value: new(true)}}
	if _, err := r.Stage.AWS.EC2.ModifyVpcAttribute(ctx, names); err != nil {
		return nil, err
	}
	return out.Vpc.VpcId, r.routeOut(ctx, out.Vpc.VpcId)
}

// routeOut gives a VPC a default route to a private gateway, beyond which nothing is judged.
func (r *Session) routeOut(ctx context.Context, vpc *string) error {
	api := r.Stage.AWS.EC2
	gateway, err := api.CreateVpnGateway(ctx, &ec2.CreateVpnGatewayInput{Type: types.GatewayTypeIpsec1})
	if err != nil {
		return err
	}
	tables, err := api.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: []types.Filter{{Name: new("vpc-id"), Values: []string{*vpc}}}})
	if err != nil {
		return err
	}
	for _, table := range tables.RouteTables {
		route := &ec2.CreateRouteInput{RouteTableId: table.RouteTableId, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: gateway.VpnGateway.VpnGatewayId}
		if _, err := api.CreateRoute(ctx, route); err != nil {
			return err
		}
	}
	return nil
}

func (r *Session) createSubnet(ctx context.Context, vpc, zone string, cidr netip.Prefix, roleTag string) (*string, error) {
	in := &ec2.CreateSubnetInput{VpcId: &vpc, CidrBlock: new(cidr.String())}
	if roleTag != "" {
		in.TagSpecifications = []types.TagSpecification{
			{ResourceType: types.ResourceTypeSubnet, Tags: []types.Tag{{Key: &roleTag, Value: new("1")}}},
		}
	}
	if check.IsZoneID(zone) {
		in.AvailabilityZoneId = &zone
	} else {
		in.AvailabilityZone = &zone
	}
	out, err := r.Stage.AWS.EC2.CreateSubnet(ctx, in)
	if err != nil {
		return nil, err
	}
	if r.platform.Network.IPv6 {
		err = r.addIPv6Range(ctx, vpc, out.Subnet.SubnetId)
	}
	return out.Subnet.SubnetId, err
}

// addIPv6Range gives a subnet the next /64 of its VPC's /56, and has it assign addresses from that.
func (r *Session) addIPv6Range(ctx context.Context, vpc string, subnet *string) error {
	api := r.Stage.AWS.EC2
	out, err := api.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{vpc}})
	if err != nil {
		return err
	}
	whole, err := netip.ParsePrefix(aws.ToString(out.Vpcs[0].Ipv6CidrBlockAssociationSet[0].Ipv6CidrBlock)) // createVpc has asked for one
	if err != nil {
		return err
	}
	address := whole.Addr().As16()
	for !r.isNew(fmt.Sprint("IPv6 range ", address)) {
		address[7]++
	}
	own := netip.PrefixFrom(netip.AddrFrom16(address), 64).String()
	if _, err := api.AssociateSubnetCidrBlock(ctx, &ec2.AssociateSubnetCidrBlockInput{SubnetId: subnet, Ipv6CidrBlock: &own}); err != nil {
		return err
	}
	_, err = api.ModifySubnetAttribute(ctx, &ec2.ModifySubnetAttributeInput{
		SubnetId: subnet, AssignIpv6AddressOnCreation: &types.AttributeBooleanValue{Value: new(true)},
	})
	return err
}
