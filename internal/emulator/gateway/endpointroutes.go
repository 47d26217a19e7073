package gateway

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// endpointRoutePatches lets an endpoint be deleted that has been given another route
// table. moto adds no route to that table, and then fails to delete the route.
func endpointRoutePatches(m moto, direct *ec2.Client) patches {
	return patches{{"ec2", "DeleteVpcEndpoints"}: func(ctx context.Context, c *call) (*reply, error) {
		tables, err := direct.DescribeRouteTables(ctx, nil)
		if err != nil {
			return nil, err
		}
		for _, id := range c.list("VpcEndpointId") {
			unrouted := &ec2.ModifyVpcEndpointInput{VpcEndpointId: &id}
			for _, table := range tables.RouteTables {
				if !slices.ContainsFunc(table.Routes, func(route types.Route) bool { return aws.ToString(route.GatewayId) == id }) {
					unrouted.RemoveRouteTableIds = append(unrouted.RemoveRouteTableIds, aws.ToString(table.RouteTableId))
				}
			}
			_, _ = direct.ModifyVpcEndpoint(ctx, unrouted) // an endpoint that does not exist is for the deletion to report
		}
		return m.forward(ctx, c)
	}}
}
