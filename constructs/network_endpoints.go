package constructs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/providers/aws/dataawsvpcendpointservice"
	"github.com/drydock/drydock/internal/providers/aws/subnet"
	"github.com/drydock/drydock/internal/providers/aws/vpcendpoint"
	"github.com/drydock/drydock/internal/synth/tfblock"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// endpoints creates the S3 gateway endpoint and the interface endpoints.
func (n networkBuilder) endpoints(subnets []subnet.Subnet, tableIDs []*string) []dependable {
	s3, _ := n.endpointConfig("s3", "Gateway")
	s3.RouteTableIds = &tableIDs
	created := []dependable{vpcendpoint.NewVpcEndpoint(n.scope, new("endpoint-s3"), s3)}

	services := slices.Clone(n.Endpoints)
	if n.Nat == NatNone && !n.WithoutNodeEndpoints {
		services = append(services, eksfacts.NodeEndpoints()...)
	}
	if len(services) == 0 {
		return created
	}
	group := n.securityGroup("endpoints", n.Name+"-endpoints", "Interface endpoints", *n.vpcID, nil)
	https := []dependable{group.ingress("https-from-vpc", "HTTPS from the VPC", tcp(443, 443), cidrPeer(n.Cidr))}
	if n.PodCidr != "" { // within the VPC, pods keep their own addresses
		https = append(https, group.ingress("https-from-pods", "HTTPS from pods", tcp(443, 443), cidrPeer(n.PodCidr)))
	}
	slices.Sort(services)
	for _, service := range slices.Compact(services) {
		config, found := n.endpointConfig(service, "Interface")
		config.DependsOn = n.after(https...)
		usable := subnetsServedBy(found, subnets)
		config.SubnetIds = cdktf.Token_AsList("${"+usable+"}", nil)
		config.SecurityGroupIds = &[]*string{&group.id}
		config.PrivateDnsEnabled = true
		endpoint := vpcendpoint.NewVpcEndpoint(n.scope, new("endpoint-"+service), config)
		// AWS would make an endpoint with no subnet, which answers nobody.
		endpoint.AddOverride(new("lifecycle.precondition"), []map[string]string{{
			"condition":     "${length(" + usable + ") > 0}",
			"error_message": "AWS offers this VPC endpoint in none of the network's zones. Add a zone that has it, or give the network a NAT gateway and leave the endpoint out.",
		}})
		created = append(created, endpoint)
	}
	return created
}

// subnetsServedBy is the expression for the subnets in whose zones AWS offers a service. Any other would fail the endpoint.
func subnetsServedBy(service cdktf.TerraformDataSource, subnets []subnet.Subnet) string {
	var ids, zones []string
	for _, each := range subnets {
		ids, zones = append(ids, tfblock.Address(each)+".id"), append(zones, tfblock.Address(each)+".availability_zone")
	}
	return fmt.Sprintf("matchkeys([%s], [%s], data.%s.%s.availability_zones)",
		strings.Join(ids, ", "), strings.Join(zones, ", "), *service.TerraformResourceType(), *service.FriendlyUniqueId())
}

func (n networkBuilder) endpointConfig(service, kind string) (*vpcendpoint.VpcEndpointConfig, cdktf.TerraformDataSource) {
	found := dataawsvpcendpointservice.NewDataAwsVpcEndpointService(n.scope, new("service-"+service), &dataawsvpcendpointservice.DataAwsVpcEndpointServiceConfig{
		Provider:    n.provider,
		ServiceType: &kind,
		Filter: []*dataawsvpcendpointservice.DataAwsVpcEndpointServiceFilter{
			{Name: new("service-name"), Values: tftext.List(upstream.EndpointNames(n.Region, service))},
		},
	})
	return &vpcendpoint.VpcEndpointConfig{
		Provider:        n.provider,
		VpcId:           n.vpcID,
		VpcEndpointType: &kind,
		ServiceName:     found.ServiceName(),
		Tags:            tftext.Map(nameTag(n.Name + "-" + service)),
	}, found
}
