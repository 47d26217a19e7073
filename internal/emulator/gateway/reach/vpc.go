package reach

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// VPC is what decides where the packets of its subnets go.
type VPC struct {
	// DNS is set if both resolution and host names are on, without which no private name resolves.
	DNS       bool
	Subnets   []types.Subnet
	Tables    []types.RouteTable
	NATs      []types.NatGateway
	Endpoints []types.VpcEndpoint
	Groups    []types.SecurityGroup

	// ipv6 has each End take the address of that family.
	ipv6 bool
}

// Read describes a VPC.
func Read(ctx context.Context, api *ec2.Client, id string) (*VPC, error) {
	own := []types.Filter{{Name: new("vpc-id"), Values: []string{id}}}
	ends, endsErr := ReadEnds(ctx, api, id)
	tables, tablesErr := api.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: own})
	nats, natsErr := api.DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{Filter: own})
	endpoints, endpointsErr := api.DescribeVpcEndpoints(ctx, &ec2.DescribeVpcEndpointsInput{Filters: own})
	names, namesErr := api.DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: &id, Attribute: types.VpcAttributeNameEnableDnsHostnames})
	resolver, resolverErr := api.DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: &id, Attribute: types.VpcAttributeNameEnableDnsSupport})
	if err := errors.Join(endsErr, tablesErr, natsErr, endpointsErr, namesErr, resolverErr); err != nil {
		return nil, err
	}
	on := func(attribute *types.AttributeBooleanValue) bool {
		return attribute != nil && aws.ToBool(attribute.Value)
	}
	return &VPC{
		DNS:     on(names.EnableDnsHostnames) && on(resolver.EnableDnsSupport),
		Subnets: ends.Subnets, Tables: tables.RouteTables, NATs: nats.NatGateways, Endpoints: endpoints.VpcEndpoints, Groups: ends.Groups,
	}, nil
}

// ReadEnds describes no more of a VPC than End needs.
func ReadEnds(ctx context.Context, api *ec2.Client, id string) (*VPC, error) {
	own := []types.Filter{{Name: new("vpc-id"), Values: []string{id}}}
	subnets, subnetsErr := api.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: own})
	groups, groupsErr := api.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: own})
	if err := errors.Join(subnetsErr, groupsErr); err != nil {
		return nil, err
	}
	return &VPC{Subnets: subnets.Subnets, Groups: groups.SecurityGroups}, nil
}

// Subnet returns a subnet, whose id is nil if the VPC has no such one.
func (v *VPC) Subnet(id string) types.Subnet {
	for _, subnet := range v.Subnets {
		if aws.ToString(subnet.SubnetId) == id {
			return subnet
		}
	}
	return types.Subnet{}
}

// End returns a network interface in a subnet.
func (v *VPC) End(subnet string, groups []string) (end End) {
	end.Range, _ = netip.ParsePrefix(aws.ToString(v.Subnet(subnet).CidrBlock)) // no rule covers a range that is not valid
	if v.ipv6 {
		end.Range = IPv6Range(v.Subnet(subnet))
	}
	for _, group := range v.Groups {
		if slices.Contains(groups, aws.ToString(group.GroupId)) {
			end.Groups = append(end.Groups, group)
		}
	}
	return end
}

// table returns the subnet's own route table, or else the main one.
func (v *VPC) table(subnet string) (found types.RouteTable) {
	for _, table := range v.Tables {
		for _, association := range table.Associations {
			if aws.ToString(association.SubnetId) == subnet {
				return table
			}
			if aws.ToBool(association.Main) {
				found = table
			}
		}
	}
	return found
}

// defaultRoute returns the id of the target of a subnet's route to 0.0.0.0/0, or "".
func (v *VPC) defaultRoute(subnet string) string {
	for _, route := range v.table(subnet).Routes {
		if aws.ToString(route.DestinationCidrBlock) != Everywhere.String() || route.State == types.RouteStateBlackhole {
			continue
		}
		for _, target := range []*string{route.NatGatewayId, route.GatewayId, route.TransitGatewayId, route.NetworkInterfaceId, route.InstanceId, route.CoreNetworkArn} {
			if id := aws.ToString(target); id != "" {
				return id
			}
		}
	}
	return ""
}

// Public reports whether a subnet's default route is to an internet gateway.
func (v *VPC) Public(subnet string) bool { return strings.HasPrefix(v.defaultRoute(subnet), "igw-") }

// Host is a machine in a subnet.
type Host struct {
	Subnet string
	Groups []string
	// PublicAddress overrides the subnet's own choice.
	PublicAddress *bool
}

// WayOut returns the addresses from which the host's HTTPS may reach the internet, or why it cannot. A route
// to a transit gateway or an appliance is taken to lead there, from an address that is not known and not valid.
func (v *VPC) WayOut(h Host) (netip.Prefix, error) {
	target := v.defaultRoute(h.Subnet)
	switch {
	case target == "":
		return netip.Prefix{}, errors.New("it has no route to 0.0.0.0/0")
	case !v.End(h.Subnet, h.Groups).Sends(End{Range: Everywhere}, 443):
		return netip.Prefix{}, fmt.Errorf("the security groups %v let nothing out to 0.0.0.0/0 on port 443", h.Groups)
	case v.Public(h.Subnet):
		if h.PublicAddress == nil {
			h.PublicAddress = v.Subnet(h.Subnet).MapPublicIpOnLaunch
		}
		if !aws.ToBool(h.PublicAddress) {
			return netip.Prefix{}, errors.New("its route is to an internet gateway, and it gives no public address")
		}
		return Everywhere, nil
	case strings.HasPrefix(target, "nat-"):
		return v.throughNAT(target)
	default:
		return netip.Prefix{}, nil
	}
}

func (v *VPC) throughNAT(id string) (netip.Prefix, error) {
	i := slices.IndexFunc(v.NATs, func(nat types.NatGateway) bool {
		return aws.ToString(nat.NatGatewayId) == id && nat.State != types.NatGatewayStateDeleted
	})
	if i < 0 {
		return netip.Prefix{}, fmt.Errorf("its route is to %s, which is gone", id)
	}
	nat := v.NATs[i]
	if home := aws.ToString(nat.SubnetId); nat.ConnectivityType != types.ConnectivityTypePrivate && home != "" && !v.Public(home) {
		return netip.Prefix{}, fmt.Errorf("its NAT gateway %s is in %s, which has no route to an internet gateway", id, home)
	}
	for _, address := range nat.NatGatewayAddresses {
		if public, err := netip.ParseAddr(aws.ToString(address.PublicIp)); err == nil {
			return netip.PrefixFrom(public, public.BitLen()), nil
		}
	}
	return netip.Prefix{}, nil
}

// HasEndpoint reports whether the host reaches a service, such as "ecr.api", through a VPC endpoint.
func (v *VPC) HasEndpoint(h Host, service string) bool {
	own := v.End(h.Subnet, h.Groups)
	return slices.ContainsFunc(v.Endpoints, func(e types.VpcEndpoint) bool {
		if !strings.HasSuffix(aws.ToString(e.ServiceName), "."+service) || strings.EqualFold(string(e.State), "deleted") {
			return false
		}
		if e.VpcEndpointType == types.VpcEndpointTypeGateway {
			return slices.Contains(e.RouteTableIds, aws.ToString(v.table(h.Subnet).RouteTableId)) && own.Sends(End{Range: Everywhere}, 443)
		}
		var groups []string
		for _, group := range e.Groups {
			groups = append(groups, aws.ToString(group.GroupId))
		}
		return v.DNS && aws.ToBool(e.PrivateDnsEnabled) && slices.ContainsFunc(e.SubnetIds, func(subnet string) bool {
			far := v.End(subnet, groups)
			return own.Sends(far, 443) && far.Admits(own, 443)
		})
	})
}
