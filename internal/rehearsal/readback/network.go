package readback

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/constructs"
)

func filter(name, value string) []types.Filter {
	return []types.Filter{{Name: &name, Values: []string{value}}}
}

func ec2Tags(tags []types.Tag) map[string]string {
	byKey := map[string]string{}
	for _, tag := range tags {
		byKey[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	return byKey
}

// isIn reports whether a subnet is in a zone that is given by name or by id.
func isIn(subnet types.Subnet, zone string) bool {
	return aws.ToString(subnet.AvailabilityZone) == zone || aws.ToString(subnet.AvailabilityZoneId) == zone
}

func (r *reader) vpc(ctx context.Context) error {
	api, want := r.AWS.EC2, r.Platform.Network.WithDefaults()
	id, err := output[string](r, "vpc_id")
	if err != nil {
		return err
	}
	vpcs, err := api.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{id}})
	if err != nil {
		return err
	}
	vpc, err := only(vpcs.Vpcs, "VPC "+id)
	if err != nil {
		return err
	}
	same(r, "the range", aws.ToString(vpc.CidrBlock), want.Cidr)
	includes(r, "the tags", ec2Tags(vpc.Tags), r.Platform.Tags)

	dns, err := api.DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: &id, Attribute: types.VpcAttributeNameEnableDnsHostnames})
	if err != nil {
		return err
	}
	r.expect(dns.EnableDnsHostnames != nil && aws.ToBool(dns.EnableDnsHostnames.Value), "DNS host names are off")

	groups, err := api.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: append(filter("vpc-id", id), filter("group-name", "default")...)})
	if err != nil {
		return err
	}
	group, err := only(groups.SecurityGroups, "the default security group")
	if err != nil {
		return err
	}
	same(r, "the number of rules in the default security group", len(group.IpPermissions)+len(group.IpPermissionsEgress), 0)

	logs, err := api.DescribeFlowLogs(ctx, &ec2.DescribeFlowLogsInput{Filter: filter("resource-id", id)})
	if err != nil {
		return err
	}
	same(r, "having flow logs", len(logs.FlowLogs) > 0, want.FlowLogs != nil)
	return nil
}

var roleTags = map[constructs.SubnetKind]string{
	constructs.PublicSubnets:  "kubernetes.io/role/elb",
	constructs.PrivateSubnets: "kubernetes.io/role/internal-elb",
}

// kindOf takes a subnet that no load balancer would use for the control plane's.
func kindOf(subnet types.Subnet) constructs.SubnetKind {
	for kind, tag := range roleTags {
		if ec2Tags(subnet.Tags)[tag] == "1" {
			return kind
		}
	}
	return constructs.ControlPlaneSubnets
}

func (r *reader) subnets(ctx context.Context) error {
	api, want := r.AWS.EC2, r.Platform.Network.WithDefaults()
	id, err := output[string](r, "vpc_id")
	if err != nil {
		return err
	}
	subnets, err := api.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: filter("vpc-id", id)})
	if err != nil {
		return err
	}
	tables, err := api.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: filter("vpc-id", id)})
	if err != nil {
		return err
	}
	nats := map[string]bool{}
	for _, zone := range want.Zones {
		for _, kind := range []constructs.SubnetKind{constructs.PublicSubnets, constructs.PrivateSubnets} {
			what := "the " + string(kind) + " subnet in " + zone
			subnet, err := only(slices.DeleteFunc(slices.Clone(subnets.Subnets), func(s types.Subnet) bool {
				return !isIn(s, zone) || ec2Tags(s.Tags)[roleTags[kind]] != "1"
			}), what+" with the tag "+roleTags[kind])
			if err != nil {
				return err
			}
			includes(r, "the tags of "+what, ec2Tags(subnet.Tags), map[string]string{"kubernetes.io/cluster/" + r.Platform.Name: "shared"})
			same(r, "giving public addresses in "+what, aws.ToBool(subnet.MapPublicIpOnLaunch), kind == constructs.PublicSubnets && r.Platform.Resolve().HasPublicNodes())
			switch target := wayOut(tables.RouteTables, subnet); {
			case kind == constructs.PublicSubnets:
				r.expect(strings.HasPrefix(target, "igw-"), "%s has no route to an internet gateway", what)
			case want.Nat == constructs.NatNone:
				r.expect(target == "", "%s has a route out, to %s", what, target)
			default:
				r.expect(strings.HasPrefix(target, "nat-"), "%s has no route to a NAT gateway", what)
				nats[target] = true
			}
		}
	}
	for _, subnet := range subnets.Subnets {
		if want.ControlPlaneSubnets && strings.HasPrefix(ec2Tags(subnet.Tags)["Name"], r.Platform.Name+"-control-plane-") {
			same(r, "the route out of the control plane's subnet", wayOut(tables.RouteTables, subnet), "")
		}
	}
	same(r, "the number of NAT gateways in use", len(nats), map[constructs.Nat]int{constructs.NatSingle: 1, constructs.NatPerZone: len(want.Zones)}[want.Nat])
	return nil
}

// wayOut returns the target of a subnet's default route, or "" if it has none.
func wayOut(tables []types.RouteTable, subnet types.Subnet) string {
	for _, table := range tables {
		associated := slices.ContainsFunc(table.Associations, func(a types.RouteTableAssociation) bool {
			return aws.ToString(a.SubnetId) == aws.ToString(subnet.SubnetId)
		})
		for _, route := range table.Routes {
			if associated && aws.ToString(route.DestinationCidrBlock) == "0.0.0.0/0" {
				return aws.ToString(route.GatewayId) + aws.ToString(route.NatGatewayId)
			}
		}
	}
	return ""
}

func (r *reader) endpoints(ctx context.Context) error {
	want := r.Platform.Network.WithDefaults()
	id, err := output[string](r, "vpc_id")
	if err != nil {
		return err
	}
	endpoints, err := r.AWS.EC2.DescribeVpcEndpoints(ctx, &ec2.DescribeVpcEndpointsInput{Filters: filter("vpc-id", id)})
	if err != nil {
		return err
	}
	find := func(service string, kind types.VpcEndpointType) (types.VpcEndpoint, error) {
		return only(slices.DeleteFunc(slices.Clone(endpoints.VpcEndpoints), func(e types.VpcEndpoint) bool {
			return e.VpcEndpointType != kind || !strings.HasSuffix(aws.ToString(e.ServiceName), r.Platform.Region+"."+service)
		}), "the "+string(kind)+" endpoint of "+service)
	}
	s3, err := find("s3", types.VpcEndpointTypeGateway)
	if err != nil {
		return err
	}
	same(r, "the number of route tables that reach S3", len(s3.RouteTableIds), len(want.Zones))
	services := want.Endpoints
	if want.Nat == constructs.NatNone && r.Platform.Resolve().HasPrivateNodes() {
		// The least with which a node joins, pulls images and gives pods their roles.
		services = slices.Concat(services, []string{"ec2", "ecr.api", "ecr.dkr", "eks-auth", "sts"})
	}
	for _, service := range services {
		endpoint, err := find(service, types.VpcEndpointTypeInterface)
		if err != nil {
			return err
		}
		r.expect(aws.ToBool(endpoint.PrivateDnsEnabled), "the endpoint of %s has no private DNS", service)
		same(r, "the number of subnets with the endpoint of "+service, len(endpoint.SubnetIds), len(want.Zones))
	}
	return nil
}

// placement expects subnets to be those of one kind in the given zones.
func (r *reader) placement(ctx context.Context, ids []string, kind constructs.SubnetKind, zones []string) error {
	subnets, err := r.AWS.EC2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{SubnetIds: ids})
	if err != nil {
		return err
	}
	same(r, "the number of subnets", len(subnets.Subnets), len(zones))
	for _, zone := range zones {
		r.expect(slices.ContainsFunc(subnets.Subnets, func(s types.Subnet) bool {
			// The subnet that was made for a zone counts wherever it is. Whether an override moved it is for the network to tell.
			return (isIn(s, zone) || strings.HasSuffix(ec2Tags(s.Tags)["Name"], "-"+zone)) && kindOf(s) == kind
		}), "none of the subnets %v is the %s one in %s", ids, kind, zone)
	}
	return nil
}
