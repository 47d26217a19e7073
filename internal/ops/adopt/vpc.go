package adopt

import (
	"cmp"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func (n *network) importAll(ctx context.Context) error {
	if other := n.sharedWith[n.id]; other != "" {
		n.note("Cluster %s is in VPC %s too. Destroying this platform would try to delete its network.", other, n.id)
	}
	if err := n.importVpc(ctx); err != nil {
		return err
	}
	n.importSubnets()
	for _, step := range []func(context.Context) error{n.importInternetGateways, n.importNatGateways, n.importSecurityGroups, n.noteEndpoints} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	n.importRouteTables()
	n.note("The VPC's default security group, main route table, network ACLs, DHCP options, flow logs, peerings and attachments are not imported.")
	return nil
}

// part imports a part of the VPC that has tags, behind the parts whose ids are given.
func (n *network) part(kind string, id *string, tags []types.Tag, arguments args, within ...string) *entry {
	own := n.ec2Tags(tags)
	arguments["tags"] = own
	e := n.add(stackgraph.Network, kind, cmp.Or(own["Name"], aws.ToString(id)), aws.ToString(id), arguments)
	n.made[e.ID] = []*entry{e}
	return n.behind(e, within...)
}

func (n *network) behind(e *entry, ids ...string) *entry {
	for _, id := range ids {
		e.after(n.made[id]...)
	}
	return e
}

func (n *network) importVpc(ctx context.Context) error {
	arguments := args{"cidr_block": n.vpc.CidrBlock, "instance_tenancy": n.vpc.InstanceTenancy}
	for _, attribute := range []types.VpcAttributeName{types.VpcAttributeNameEnableDnsSupport, types.VpcAttributeNameEnableDnsHostnames} {
		out, err := n.aws.EC2.DescribeVpcAttribute(ctx, &ec2.DescribeVpcAttributeInput{VpcId: &n.id, Attribute: attribute})
		if err != nil {
			return err
		}
		if attribute == types.VpcAttributeNameEnableDnsSupport && out.EnableDnsSupport != nil {
			arguments["enable_dns_support"] = out.EnableDnsSupport.Value
		} else if out.EnableDnsHostnames != nil {
			arguments["enable_dns_hostnames"] = out.EnableDnsHostnames.Value
		}
	}
	vpc := n.part("aws_vpc", &n.id, n.vpc.Tags, arguments)
	if len(n.vpc.Ipv6CidrBlockAssociationSet) > 0 {
		vpc.IgnoreChanges = append(vpc.IgnoreChanges, "assign_generated_ipv6_cidr_block", "ipv6_ipam_pool_id", "ipv6_netmask_length")
		n.note("%s: its IPv6 ranges, and any egress-only gateway, are left as they are.", vpc.address)
	}
	for _, block := range n.vpc.CidrBlockAssociationSet {
		cidr := aws.ToString(block.CidrBlock)
		if cidr != aws.ToString(n.vpc.CidrBlock) && block.CidrBlockState != nil && block.CidrBlockState.State == types.VpcCidrBlockStateCodeAssociated {
			n.made[n.id] = append(n.made[n.id], n.add(stackgraph.Network, "aws_vpc_ipv4_cidr_block_association", vpc.name()+"_"+cidr,
				aws.ToString(block.AssociationId), args{"vpc_id": n.id, "cidr_block": cidr}).after(vpc))
		}
	}
	return nil
}

func (n *network) importSubnets() {
	for _, s := range n.subnets {
		arguments := args{
			"vpc_id": n.id, "cidr_block": s.CidrBlock, "availability_zone": s.AvailabilityZone, "map_public_ip_on_launch": s.MapPublicIpOnLaunch, "outpost_arn": s.OutpostArn,
			"enable_lni_at_device_index": s.EnableLniAtDeviceIndex,
		}
		switches := map[string]*bool{"assign_ipv6_address_on_creation": s.AssignIpv6AddressOnCreation, "enable_dns64": s.EnableDns64, "ipv6_native": s.Ipv6Native}
		if names := s.PrivateDnsNameOptionsOnLaunch; names != nil {
			switches["enable_resource_name_dns_a_record_on_launch"] = names.EnableResourceNameDnsARecord
			switches["enable_resource_name_dns_aaaa_record_on_launch"] = names.EnableResourceNameDnsAAAARecord
		}
		for name, on := range switches {
			if aws.ToBool(on) {
				arguments[name] = true
			}
		}
		for _, block := range s.Ipv6CidrBlockAssociationSet {
			if block.Ipv6CidrBlockState != nil && block.Ipv6CidrBlockState.State == types.SubnetCidrBlockStateCodeAssociated {
				arguments["ipv6_cidr_block"] = block.Ipv6CidrBlock
			}
		}
		n.part("aws_subnet", s.SubnetId, s.Tags, arguments, n.id)
	}
}

// internet is the key in made of the internet gateway, which a public address must not outlive.
const internet = "internet"

func (n *network) importInternetGateways(ctx context.Context) error {
	gateways, err := awsclient.All(ctx, ec2.NewDescribeInternetGatewaysPaginator(n.aws.EC2, &ec2.DescribeInternetGatewaysInput{Filters: awsclient.Filter("attachment.vpc-id", n.id)}),
		func(page *ec2.DescribeInternetGatewaysOutput) []types.InternetGateway { return page.InternetGateways })
	for _, gateway := range gateways {
		n.made[internet] = []*entry{n.part("aws_internet_gateway", gateway.InternetGatewayId, gateway.Tags, args{"vpc_id": n.id}, n.id)}
	}
	return err
}

func (n *network) importNatGateways(ctx context.Context) error {
	gateways, err := awsclient.All(ctx, ec2.NewDescribeNatGatewaysPaginator(n.aws.EC2, &ec2.DescribeNatGatewaysInput{Filter: n.filter()}),
		func(page *ec2.DescribeNatGatewaysOutput) []types.NatGateway { return page.NatGateways })
	for _, gateway := range gateways {
		if gateway.State != types.NatGatewayStateAvailable && gateway.State != types.NatGatewayStatePending {
			continue
		}
		subnet := aws.ToString(gateway.SubnetId)
		if subnet == "" {
			n.note("NAT gateway %s is regional, and not imported.", aws.ToString(gateway.NatGatewayId))
			continue
		}
		arguments, within := args{"subnet_id": subnet, "connectivity_type": gateway.ConnectivityType}, []string{subnet, internet}
		var secondary []string
		for _, address := range gateway.NatGatewayAddresses {
			id := aws.ToString(address.AllocationId)
			if id == "" {
				continue
			}
			if err := n.importAddress(ctx, id); err != nil {
				return err
			}
			if within = append(within, id); aws.ToBool(address.IsPrimary) || len(gateway.NatGatewayAddresses) == 1 {
				arguments["allocation_id"] = id
			} else {
				secondary = append(secondary, id)
			}
		}
		arguments["secondary_allocation_ids"] = secondary
		n.part("aws_nat_gateway", gateway.NatGatewayId, gateway.Tags, arguments, within...)
	}
	return err
}

func (n *network) importAddress(ctx context.Context, id string) error {
	out, err := n.aws.EC2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{AllocationIds: []string{id}})
	if err != nil {
		return err
	}
	for _, address := range out.Addresses {
		n.part("aws_eip", address.AllocationId, address.Tags, args{"domain": address.Domain}, internet)
	}
	return nil
}

func (n *network) noteEndpoints(ctx context.Context) error {
	endpoints, err := awsclient.All(ctx, ec2.NewDescribeVpcEndpointsPaginator(n.aws.EC2, &ec2.DescribeVpcEndpointsInput{Filters: n.filter()}),
		func(page *ec2.DescribeVpcEndpointsOutput) []types.VpcEndpoint { return page.VpcEndpoints })
	for _, endpoint := range endpoints {
		n.note("VPC endpoint %s (%s) is not imported. The VPC cannot be destroyed while it exists.", aws.ToString(endpoint.VpcEndpointId), aws.ToString(endpoint.ServiceName))
	}
	return err
}
