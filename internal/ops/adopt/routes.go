package adopt

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

func (n *network) importRouteTables() {
	for _, table := range n.tables {
		id, name := aws.ToString(table.RouteTableId), "main"
		if isMain(table) { // it cannot be deleted, and goes with the VPC
			n.made[id] = n.made[n.id]
		} else {
			name = n.part("aws_route_table", &id, table.Tags, args{"vpc_id": n.id}, n.id).name()
		}
		for _, route := range table.Routes {
			n.importRoute(id, name, route)
		}
		for _, association := range table.Associations {
			if user := cmp.Or(aws.ToString(association.SubnetId), aws.ToString(association.GatewayId)); user != "" {
				n.behind(n.add(stackgraph.Network, "aws_route_table_association", name+"_"+user, user+"/"+id, args{
					"route_table_id": id, "subnet_id": association.SubnetId, "gateway_id": association.GatewayId,
				}), id, user)
			}
		}
	}
}

func (n *network) importRoute(table, tableName string, r types.Route) {
	gateway := aws.ToString(r.GatewayId)
	endpoint := strings.HasPrefix(gateway, "vpce-")
	// These belong to the VPC, to a propagating gateway, to a gateway endpoint and to VPC Lattice.
	if gateway == "local" || r.Origin == types.RouteOriginEnableVgwRoutePropagation || endpoint && r.DestinationPrefixListId != nil || gateway == "VpcLattice" {
		return
	}
	arguments := args{
		"route_table_id": table, "destination_cidr_block": r.DestinationCidrBlock, "destination_ipv6_cidr_block": r.DestinationIpv6CidrBlock,
		"destination_prefix_list_id": r.DestinationPrefixListId,

		"nat_gateway_id": r.NatGatewayId, "transit_gateway_id": r.TransitGatewayId, "vpc_peering_connection_id": r.VpcPeeringConnectionId,
		"egress_only_gateway_id": r.EgressOnlyInternetGatewayId, "network_interface_id": r.NetworkInterfaceId,
		"carrier_gateway_id": r.CarrierGatewayId, "local_gateway_id": r.LocalGatewayId, "core_network_arn": r.CoreNetworkArn,
	}
	if endpoint {
		arguments["vpc_endpoint_id"] = gateway
	} else {
		arguments["gateway_id"] = gateway
	}
	destination := cmp.Or(aws.ToString(r.DestinationCidrBlock), aws.ToString(r.DestinationIpv6CidrBlock), aws.ToString(r.DestinationPrefixListId))
	n.behind(n.add(stackgraph.Network, "aws_route", tableName+"_"+destination, table+"_"+destination, arguments), table, gateway, aws.ToString(r.NatGatewayId))
}
