package unsaved

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func init() {
	maps.Copy(finders, map[string]finder{
		"aws_vpc": (*search).vpc, "aws_vpc_ipv4_cidr_block_association": (*search).secondRange, "aws_subnet": (*search).subnet,
		"aws_internet_gateway": (*search).internetGateway, "aws_egress_only_internet_gateway": (*search).egressGateway,
		"aws_eip": (*search).address, "aws_nat_gateway": (*search).natGateway,
		"aws_route_table": (*search).routeTable, "aws_route": (*search).route, "aws_route_table_association": (*search).association,
		"aws_vpc_endpoint": (*search).endpoint, "aws_flow_log": (*search).flowLog, "aws_security_group": (*search).securityGroup,
		"aws_vpc_security_group_ingress_rule": (*search).rule, "aws_vpc_security_group_egress_rule": (*search).rule,
	})
}

// filter matches nothing for a value that does not exist.
func (s *search) filter(ctx context.Context, name string, value tfmodel.Value) []types.Filter {
	return awsclient.Filter(name, cmp.Or(s.text(ctx, value), "none"))
}

func (s *search) byName(ctx context.Context, b *tfmodel.Block) []types.Filter {
	return s.filter(ctx, "tag:Name", b.Get("tags", "Name"))
}

func (s *search) inVpc(ctx context.Context, b *tfmodel.Block) []types.Filter {
	return s.filter(ctx, "vpc-id", b.Get("vpc_id"))
}

func (s *search) is(ctx context.Context, given *string, value tfmodel.Value) bool {
	return aws.ToString(given) != "" && *given == s.text(ctx, value)
}

func (s *search) vpc(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: s.byName(ctx, b)})
	if err != nil {
		return nil, err
	}
	return those(out.Vpcs, func(v types.Vpc) (match, bool) {
		return match{id: *v.VpcId}, s.is(ctx, v.CidrBlock, b.Get("cidr_block"))
	}), nil
}

func (s *search) secondRange(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{Filters: s.inVpc(ctx, b)})
	if err != nil || len(out.Vpcs) == 0 {
		return nil, err
	}
	return those(out.Vpcs[0].CidrBlockAssociationSet, func(a types.VpcCidrBlockAssociation) (match, bool) {
		return match{id: *a.AssociationId}, s.is(ctx, a.CidrBlock, b.Get("cidr_block")) && a.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated
	}), nil
}

func (s *search) subnet(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: slices.Concat(s.inVpc(ctx, b), s.byName(ctx, b))})
	if err != nil {
		return nil, err
	}
	return those(out.Subnets, func(n types.Subnet) (match, bool) { return match{id: *n.SubnetId}, true }), nil
}

func (s *search) internetGateway(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeInternetGateways(ctx, &ec2.DescribeInternetGatewaysInput{Filters: s.byName(ctx, b)})
	if err != nil {
		return nil, err
	}
	return those(out.InternetGateways, func(g types.InternetGateway) (match, bool) {
		return match{id: *g.InternetGatewayId}, len(g.Attachments) == 0 || s.is(ctx, g.Attachments[0].VpcId, b.Get("vpc_id"))
	}), nil
}

func (s *search) egressGateway(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeEgressOnlyInternetGateways(ctx, nil)
	if err != nil {
		return nil, err
	}
	return those(out.EgressOnlyInternetGateways, func(g types.EgressOnlyInternetGateway) (match, bool) {
		return match{id: *g.EgressOnlyInternetGatewayId}, len(g.Attachments) > 0 && s.is(ctx, g.Attachments[0].VpcId, b.Get("vpc_id"))
	}), nil
}

func (s *search) address(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{Filters: s.byName(ctx, b)})
	if err != nil {
		return nil, err
	}
	return those(out.Addresses, func(a types.Address) (match, bool) { return match{id: *a.AllocationId}, true }), nil
}

func (s *search) natGateway(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{Filter: s.filter(ctx, "subnet-id", b.Get("subnet_id"))})
	if err != nil {
		return nil, err
	}
	return those(out.NatGateways, func(g types.NatGateway) (match, bool) {
		pending := g.State == types.NatGatewayStatePending
		return match{id: *g.NatGatewayId, made: g.CreateTime, busy: pending},
			s.is(ctx, g.SubnetId, b.Get("subnet_id")) && (pending || g.State == types.NatGatewayStateAvailable)
	}), nil
}

func (s *search) tables(ctx context.Context, filters []types.Filter) ([]types.RouteTable, error) {
	out, err := s.AWS.EC2.DescribeRouteTables(ctx, &ec2.DescribeRouteTablesInput{Filters: filters})
	if err != nil {
		return nil, err
	}
	return out.RouteTables, nil
}

func (s *search) routeTable(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	tables, err := s.tables(ctx, slices.Concat(s.inVpc(ctx, b), s.byName(ctx, b)))
	return those(tables, func(t types.RouteTable) (match, bool) { return match{id: *t.RouteTableId}, true }), err
}

func (s *search) route(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	tables, err := s.tables(ctx, s.filter(ctx, "route-table-id", b.Get("route_table_id")))
	if len(tables) == 0 {
		return nil, err
	}
	return those(tables[0].Routes, func(r types.Route) (match, bool) {
		to := cmp.Or(r.DestinationCidrBlock, r.DestinationIpv6CidrBlock)
		return match{id: *tables[0].RouteTableId + "_" + aws.ToString(to)}, s.is(ctx, to, b.Get("destination_cidr_block").Or(b.Get("destination_ipv6_cidr_block")))
	}), nil
}

func (s *search) association(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	tables, err := s.tables(ctx, s.filter(ctx, "route-table-id", b.Get("route_table_id")))
	if len(tables) == 0 {
		return nil, err
	}
	return those(tables[0].Associations, func(a types.RouteTableAssociation) (match, bool) {
		return match{id: aws.ToString(a.SubnetId) + "/" + *tables[0].RouteTableId}, s.is(ctx, a.SubnetId, b.Get("subnet_id"))
	}), nil
}

func (s *search) endpoint(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeVpcEndpoints(ctx, &ec2.DescribeVpcEndpointsInput{Filters: slices.Concat(s.inVpc(ctx, b), s.byName(ctx, b))})
	if err != nil {
		return nil, err
	}
	return those(out.VpcEndpoints, func(e types.VpcEndpoint) (match, bool) {
		return match{id: *e.VpcEndpointId}, e.State != "deleted" && e.State != "deleting"
	}), nil
}

func (s *search) flowLog(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeFlowLogs(ctx, &ec2.DescribeFlowLogsInput{Filter: s.filter(ctx, "resource-id", b.Get("vpc_id"))})
	if err != nil {
		return nil, err
	}
	return those(out.FlowLogs, func(l types.FlowLog) (match, bool) {
		return match{id: *l.FlowLogId}, s.is(ctx, l.DeliverLogsPermissionArn, b.Get("iam_role_arn"))
	}), nil
}

func (s *search) securityGroup(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	out, err := s.AWS.EC2.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: slices.Concat(s.inVpc(ctx, b), s.byName(ctx, b))})
	if err != nil {
		return nil, err
	}
	return those(out.SecurityGroups, func(g types.SecurityGroup) (match, bool) {
		return match{id: *g.GroupId}, s.isNamed(ctx, b, "name", g.GroupName)
	}), nil
}

// rule goes by its description where its peer is looked up, and so is not known without a state.
func (s *search) rule(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	if s.text(ctx, b.Get("security_group_id")) == "" {
		return nil, nil
	}
	out, err := s.AWS.EC2.DescribeSecurityGroupRules(ctx, &ec2.DescribeSecurityGroupRulesInput{Filters: s.filter(ctx, "group-id", b.Get("security_group_id"))})
	if err != nil {
		return nil, err
	}
	peer := b.Get("cidr_ipv4").Or(b.Get("cidr_ipv6")).Or(b.Get("prefix_list_id")).Or(b.Get("referenced_security_group_id"))
	return those(out.SecurityGroupRules, func(r types.SecurityGroupRule) (match, bool) {
		given := cmp.Or(r.CidrIpv4, r.CidrIpv6, r.PrefixListId)
		if r.ReferencedGroupInfo != nil {
			given = r.ReferencedGroupInfo.GroupId
		}
		samePeer := s.is(ctx, given, peer) || peer.Unresolved() && s.text(ctx, peer) == "" && s.is(ctx, r.Description, b.Get("description"))
		samePort := func(port *int32, argument string) bool {
			return b.Get(argument).Absent() || b.Get(argument).Is(strconv.Itoa(int(aws.ToInt32(port))))
		}
		return match{id: *r.SecurityGroupRuleId}, aws.ToBool(r.IsEgress) == (b.Type == "aws_vpc_security_group_egress_rule") &&
			s.is(ctx, r.IpProtocol, b.Get("ip_protocol")) && samePort(r.FromPort, "from_port") && samePort(r.ToPort, "to_port") && samePeer
	}), nil
}
