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
		for _, side := range []struct {
			ids     map[string]string
			cidr    netip.Prefix
			roleTag string
		}{
			{network.Existing.PrivateSubnets, subnetplan.Private(cidr, i), "kubernetes.io/role/internal-elb"},
			{network.Existing.PublicSubnets, subnetplan.Public(cidr, i), "kubernetes.io/role/elb"},
		} {
			id := side.ids[zone]
			if id == "" {
				continue
			}
			if err := r.replaceID(&id, func() (*string, error) {
				return r.createSubnet(ctx, network.Existing.ID, zone, side.cidr, side.roleTag)
			}); err != nil {
				return err
			}
			side.ids[zone] = id
		}
	}
	return nil
}

func (r *Session) createVpc(ctx context.Context, cidr netip.Prefix) (*string, error) {
	out, err := r.Stage.AWS.EC2.CreateVpc(ctx, &ec2.CreateVpcInput{CidrBlock: new(cidr.String())})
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
	in := &ec2.CreateSubnetInput{
		VpcId:     &vpc,
		CidrBlock: new(cidr.String()),
		TagSpecifications: []types.TagSpecification{
			{ResourceType: types.ResourceTypeSubnet, Tags: []types.Tag{{Key: &roleTag, Value: new("1")}}},
		},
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
	return out.Subnet.SubnetId, nil
}
