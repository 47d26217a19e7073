package permissions

const tagsInEC2 = "ec2:CreateTags DeleteTags "

func init() {
	groupRules := "ec2:DescribeSecurityGroups DescribeSecurityGroupRules"
	closesGroup := " RevokeSecurityGroupEgress RevokeSecurityGroupIngress"
	register(map[string]need{
		"data.aws_availability_zone":    {read: "ec2:DescribeAvailabilityZones"},
		"data.aws_prefix_list":          {read: "ec2:DescribePrefixLists"},
		"data.aws_vpc":                  {read: "ec2:DescribeVpcs DescribeVpcAttribute DescribeRouteTables"},
		"data.aws_vpc_endpoint_service": {read: "ec2:DescribeVpcEndpointServices"},

		"aws_vpc": {
			read:  "ec2:DescribeVpcs DescribeVpcAttribute DescribeNetworkAcls DescribeRouteTables DescribeSecurityGroups DescribeFlowLogs DescribeVpcEndpoints DescribeNatGateways",
			write: tagsInEC2 + "CreateVpc DeleteVpc ModifyVpcAttribute AssociateVpcCidrBlock DisassociateVpcCidrBlock",
		},
		"aws_vpc_ipv4_cidr_block_association": {read: "ec2:DescribeVpcs", write: "ec2:AssociateVpcCidrBlock DisassociateVpcCidrBlock"},
		"aws_subnet": {
			read: "ec2:DescribeSubnets DescribeNetworkInterfaces",
			write: tagsInEC2 + "CreateSubnet DeleteSubnet ModifySubnetAttribute AssociateSubnetCidrBlock DisassociateSubnetCidrBlock " +
				"DeleteNetworkInterface",
		},
		"aws_internet_gateway": {
			read:  "ec2:DescribeInternetGateways",
			write: tagsInEC2 + "CreateInternetGateway DeleteInternetGateway AttachInternetGateway DetachInternetGateway",
		},
		"aws_egress_only_internet_gateway": {
			read:  "ec2:DescribeEgressOnlyInternetGateways",
			write: tagsInEC2 + "CreateEgressOnlyInternetGateway DeleteEgressOnlyInternetGateway",
		},
		"aws_eip": {
			read:  "ec2:DescribeAddresses DescribeAddressesAttribute",
			write: tagsInEC2 + "AllocateAddress ReleaseAddress DisassociateAddress",
		},
		"aws_nat_gateway": {read: "ec2:DescribeNatGateways", write: tagsInEC2 + "CreateNatGateway DeleteNatGateway"},
		"aws_route_table": {read: "ec2:DescribeRouteTables", write: tagsInEC2 + "CreateRouteTable DeleteRouteTable DisassociateRouteTable"},
		"aws_route":       {read: "ec2:DescribeRouteTables", write: "ec2:CreateRoute ReplaceRoute DeleteRoute"},
		"aws_route_table_association": {
			read: "ec2:DescribeRouteTables", write: "ec2:AssociateRouteTable ReplaceRouteTableAssociation DisassociateRouteTable",
		},
		"aws_vpc_endpoint": {
			read:  "ec2:DescribeVpcEndpoints DescribePrefixLists DescribeNetworkInterfaces DescribeSecurityGroups DescribeSubnets DescribeVpcs",
			write: tagsInEC2 + "CreateVpcEndpoint ModifyVpcEndpoint DeleteVpcEndpoints route53:AssociateVPCWithHostedZone",
		},
		"aws_flow_log": {
			read: "ec2:DescribeFlowLogs", write: tagsInEC2 + "CreateFlowLogs DeleteFlowLogs logs:CreateLogDelivery DeleteLogDelivery",
			passes: "vpc-flow-logs",
		},
		"aws_default_security_group": {read: groupRules, write: tagsInEC2 + closesGroup},
		"aws_security_group": {
			read:  groupRules + " DescribeNetworkInterfaces",
			write: tagsInEC2 + "CreateSecurityGroup DeleteSecurityGroup DeleteNetworkInterface" + closesGroup,
		},
		"aws_vpc_security_group_ingress_rule": {
			read: groupRules, write: tagsInEC2 + "AuthorizeSecurityGroupIngress RevokeSecurityGroupIngress ModifySecurityGroupRules",
		},
		"aws_vpc_security_group_egress_rule": {
			read: groupRules, write: tagsInEC2 + "AuthorizeSecurityGroupEgress RevokeSecurityGroupEgress ModifySecurityGroupRules",
		},
	})
}
