package gateway

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/beevik/etree"
)

// networkInterfacePatches hides the interfaces of terminated instances and
// deleted NAT gateways, which AWS deletes with them and moto keeps.
func networkInterfacePatches(m moto, direct *ec2.Client) patches {
	return patches{{"ec2", "DescribeNetworkInterfaces"}: func(ctx context.Context, c *call) (*reply, error) {
		gone, err := goneInterfaces(ctx, direct)
		if err != nil {
			return nil, err
		}
		return m.edited(func(root *etree.Element) {
			for _, item := range root.FindElements("networkInterfaceSet/item") {
				if gone[textAt(item, "networkInterfaceId")] {
					item.Parent().RemoveChild(item)
				}
			}
		})(ctx, c)
	}}
}

func goneInterfaces(ctx context.Context, direct *ec2.Client) (map[string]bool, error) {
	gone := map[string]bool{}
	terminated, err := direct.DescribeInstances(ctx, &ec2.DescribeInstancesInput{
		Filters: []types.Filter{{Name: new("instance-state-name"), Values: []string{"terminated"}}},
	})
	if err != nil {
		return nil, err
	}
	for _, reservation := range terminated.Reservations {
		for _, instance := range reservation.Instances {
			for _, attached := range instance.NetworkInterfaces {
				gone[aws.ToString(attached.NetworkInterfaceId)] = true
			}
		}
	}
	gateways, err := direct.DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{})
	if err != nil {
		return nil, err
	}
	for _, gateway := range gateways.NatGateways {
		for _, address := range gateway.NatGatewayAddresses {
			gone[aws.ToString(address.NetworkInterfaceId)] = gateway.State == types.NatGatewayStateDeleted
		}
	}
	return gone, nil
}
