package adopt

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// network is the cluster's VPC as it was read.
type network struct {
	*reader
	id      string
	vpc     types.Vpc
	subnets []types.Subnet
	tables  []types.RouteTable
}

func (n *network) filter() []types.Filter { return awsclient.Filter("vpc-id", n.id) }

func (r *reader) readNetwork(ctx context.Context) error {
	n := &network{reader: r, id: aws.ToString(r.cluster.ResourcesVpcConfig.VpcId)}
	out, err := r.aws.EC2.DescribeVpcs(ctx, &ec2.DescribeVpcsInput{VpcIds: []string{n.id}})
	if err != nil {
		return err
	}
	if len(out.Vpcs) != 1 {
		return fmt.Errorf("EC2 does not list %s", n.id)
	}
	n.vpc = out.Vpcs[0]
	n.subnets, err = awsclient.All(ctx, ec2.NewDescribeSubnetsPaginator(r.aws.EC2, &ec2.DescribeSubnetsInput{Filters: n.filter()}),
		func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets })
	if err != nil {
		return err
	}
	n.tables, err = awsclient.All(ctx, ec2.NewDescribeRouteTablesPaginator(r.aws.EC2, &ec2.DescribeRouteTablesInput{Filters: n.filter()}),
		func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables })
	if err != nil {
		return err
	}
	n.describe()
	switch {
	case !r.Network:
		r.note("VPC %s, its subnets and its security groups are used by their ids. --network imports them.", n.id)
	case aws.ToBool(n.vpc.IsDefault):
		r.note("VPC %s is not imported, despite --network: it is the region's default VPC.", n.id)
	case aws.ToString(n.vpc.OwnerId) != r.place.Account:
		r.note("VPC %s is not imported, despite --network: account %s owns it.", n.id, aws.ToString(n.vpc.OwnerId))
	default:
		return n.importAll(ctx)
	}
	return nil
}

// describe fills in `network`, which new node groups and file systems are placed by. It has room
// for one subnet of each kind in a zone: that of the nodes, else the control plane's, else one for load balancers.
func (n *network) describe() {
	section := &n.settings.Network
	section.Cidr, section.Existing.VpcID = aws.ToString(n.vpc.CidrBlock), n.id
	section.Existing.PrivateSubnets, section.Existing.PublicSubnets = map[string]string{}, map[string]string{}
	wanted := slices.Concat(n.nodeSubnets, n.cluster.ResourcesVpcConfig.SubnetIds)
	for _, subnet := range n.subnets {
		tags := awsclient.Tags(subnet.Tags)
		if tags["kubernetes.io/role/elb"] != "" || tags["kubernetes.io/role/internal-elb"] != "" {
			wanted = append(wanted, aws.ToString(subnet.SubnetId))
		}
	}
	for _, id := range wanted {
		i := slices.IndexFunc(n.subnets, func(subnet types.Subnet) bool { return aws.ToString(subnet.SubnetId) == id })
		if i < 0 {
			continue // deleted since the cluster was made
		}
		zone, exit := aws.ToString(n.subnets[i].AvailabilityZone), n.defaultRoute(id)
		chosen := section.Existing.PrivateSubnets
		if exit != nil && strings.HasPrefix(aws.ToString(exit.GatewayId), "igw-") {
			chosen = section.Existing.PublicSubnets
		}
		var localZone fault.List
		if check.Zones(&localZone, nil, []string{zone}, n.place.Region); chosen[zone] != "" || len(localZone) > 0 {
			continue
		}
		chosen[zone], section.Zones = id, append(section.Zones, zone)
		if exit == nil {
			section.Nat = "none"
		}
	}
	slices.Sort(section.Zones)
	section.Zones = slices.Compact(section.Zones)
}

func isMain(table types.RouteTable) bool {
	return slices.ContainsFunc(table.Associations, func(a types.RouteTableAssociation) bool { return aws.ToBool(a.Main) })
}

func (n *network) defaultRoute(subnet string) *types.Route {
	i := slices.IndexFunc(n.tables, func(table types.RouteTable) bool {
		return slices.ContainsFunc(table.Associations, func(a types.RouteTableAssociation) bool { return aws.ToString(a.SubnetId) == subnet })
	})
	if i < 0 {
		if i = slices.IndexFunc(n.tables, isMain); i < 0 {
			return nil
		}
	}
	for _, route := range n.tables[i].Routes {
		if aws.ToString(route.DestinationCidrBlock) == "0.0.0.0/0" {
			return &route
		}
	}
	return nil
}
