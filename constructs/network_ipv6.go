package constructs

import (
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/aws/route"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const anywhereIPv6 = "::/0"

// ipv6Range returns one /64 of the VPC's /56. It depends only on the kind and on the zone's position, so a new zone moves none.
func (n networkBuilder) ipv6Range(kind SubnetKind, zone string) *string {
	first := map[SubnetKind]int{PrivateSubnets: 0x00, PublicSubnets: 0x10, ControlPlaneSubnets: 0x20}[kind]
	return cdktf.Fn_Cidrsubnet(n.ipv6Cidr, number(8), number(first+slices.Index(n.Zones, zone)))
}

func (n networkBuilder) publicIPv6Route(tableID, gatewayID *string) []dependable {
	if !n.IPv6 {
		return nil
	}
	return []dependable{route.NewRoute(n.scope, new("public-ipv6-route"), &route.RouteConfig{
		Provider: n.provider, RouteTableId: tableID, DestinationIpv6CidrBlock: new(anywhereIPv6), GatewayId: gatewayID,
	})}
}

// egressOnlyGateway returns nil for a network with no NAT, which is to have no way out in either family.
func (n networkBuilder) egressOnlyGateway() *string {
	if !n.IPv6 || n.Nat == NatNone {
		return nil
	}
	gateway := n.unbound("egress-only-gateway", "aws_egress_only_internet_gateway")
	gateway.AddOverride(new("vpc_id"), n.vpcID)
	gateway.AddOverride(new("tags"), tftext.Map(nameTag(n.Name)))
	return gateway.GetStringAttribute(new("id"))
}

func (n networkBuilder) privateIPv6Route(zone string, tableID, gatewayID *string) []dependable {
	if gatewayID == nil {
		return nil
	}
	return []dependable{route.NewRoute(n.scope, new("private-"+zone+"-ipv6-route"), &route.RouteConfig{
		Provider: n.provider, RouteTableId: tableID, DestinationIpv6CidrBlock: new(anywhereIPv6), EgressOnlyGatewayId: gatewayID,
	})}
}
