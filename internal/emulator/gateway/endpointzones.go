package gateway

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/smithy-go"
	"github.com/beevik/etree"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

type serviceInZone struct{ service, zone string }

// WithdrawEndpointService takes a VPC endpoint service out of a zone. moto has each one in every zone, and AWS does not.
func (g *Gateway) WithdrawEndpointService(service, zone string) {
	g.withdrawn.Store(serviceInZone{service, zone}, true)
}

func removeWithdrawnZones(root *etree.Element, withdrawn *sync.Map) {
	for _, service := range root.FindElements("serviceDetailSet/item") {
		for _, zone := range service.FindElements("availabilityZoneSet/item") {
			if _, gone := withdrawn.Load(serviceInZone{textAt(service, "serviceName"), zone.Text()}); gone {
				zone.Parent().RemoveChild(zone)
			}
		}
	}
}

// endpointZonePatches refuse an endpoint to a service that does not exist, or not in a subnet's zone.
func endpointZonePatches(m moto, direct *ec2.Client, withdrawn *sync.Map, ledger *unjudged.Ledger) patches {
	return patches{{"ec2", "CreateVpcEndpoint"}: func(ctx context.Context, c *call) (*reply, error) {
		service, ids := c.form.Get("ServiceName"), c.list("SubnetId")
		if service == "" || strings.Contains(service, ".vpce-svc-") {
			ledger.Add(unjudged.Network, "whether the endpoint service %q of another account exists", service)
			return m.forward(ctx, c)
		}
		_, err := direct.DescribeVpcEndpointServices(ctx, &ec2.DescribeVpcEndpointServicesInput{ServiceNames: []string{service}})
		if refusal, refused := errors.AsType[smithy.APIError](err); refused && refusal.ErrorCode() == "InvalidServiceName" {
			return c.refuse("InvalidServiceName", fmt.Sprintf("The Vpc Endpoint Service '%s' does not exist", service)), nil
		} else if err != nil {
			return nil, err
		}
		if len(ids) == 0 {
			return m.forward(ctx, c)
		}
		subnets, err := direct.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: ids})
		if err != nil {
			return m.forward(ctx, c) // which has the words for it
		}
		for _, subnet := range subnets.Subnets {
			if _, gone := withdrawn.Load(serviceInZone{service, aws.ToString(subnet.AvailabilityZone)}); gone {
				return c.refuse("InvalidParameter", fmt.Sprintf("The VPC endpoint service %s does not support the availability zone of the subnet: %s.", service, aws.ToString(subnet.SubnetId))), nil
			}
		}
		ledger.Add(unjudged.Network, "whether an interface endpoint's service is in each of its zones")
		return m.forward(ctx, c)
	}}
}
