package mistakes

const (
	nodeGroup    = "nodes/aws_eks_node_group.*"
	generalData  = "nodes/local.*general_user-data*"
	generalGroup = "nodes/aws_autoscaling_group.*general*"
)

var ofNodes = []Mistake{
	{
		Row: 1, Title: "Nodes do not wait for the CNI", Platform: "managed", Rule: "nodes-before-cni", Says: "does not wait for addons/",
		Cause: "the cluster has no CNI",
		Break: func(o *Output) {
			o.Remove("cluster/aws_eks_addon.*vpc-cni*")
			o.Add("addons/aws_eks_addon.cni", `{"cluster_name": "demo", "addon_name": "vpc-cni"}`)
		},
	},
	{
		Title: "The cluster has no CNI", Platform: "managed", Rule: "nodes-before-cni", Says: "no vpc-cni add-on",
		Break: func(o *Output) { o.Remove("cluster/aws_eks_addon.*vpc-cni*") },
	},
	{
		Title: "The CNI has no rights", Platform: "managed", Rule: "role-lacks-rights", Says: "AmazonEKS_CNI_Policy",
		Break: func(o *Output) { o.Remove("nodes/aws_iam_role_policy_attachment.*CNI*") },
	},
	{
		Title: "Nodes boot before the CNI has its rights", Platform: "managed", Rule: "machines-before-rights", Says: "AmazonEKS_CNI_Policy",
		Break: func(o *Output) { o.Unorder(nodeGroup, "*CNI*") },
	},
	{
		Title: "Nodes boot before they are admitted", Platform: "self-managed", Rule: "machines-before-rights", Says: "general/access",
		Break: func(o *Output) { o.Unorder(generalGroup, "aws_eks_access_entry.*") },
	},
	{
		Title: "The nodes' role trusts EKS instead of EC2", Platform: "managed", Rule: "role-trust", Says: "does not trust ec2.amazonaws.com",
		Break: func(o *Output) { o.Set("nodes/data.aws_service_principal.*", "service_name", `"eks"`) },
	},
	{
		Row: 3, Title: "AL2023 user data lacks the service CIDR", Platform: "self-managed", Rule: "user-data", Says: "its cidr",
		Cause: "lacks the cluster's service CIDR",
		Break: func(o *Output) { o.Replace(generalData, "    cidr:", "    # cidr:") },
	},
	{
		Title: "AL2023 user data calls bootstrap.sh", Platform: "self-managed", Rule: "user-data", Says: "bootstrap.sh",
		Break: func(o *Output) {
			o.Set("nodes/aws_launch_template.*general*", "user_data", `"${base64encode(\"#!/bin/bash\\n/etc/eks/bootstrap.sh demo\\n\")}"`)
		},
	},
	{
		Title: "Bottlerocket's settings lack the endpoint", Platform: "self-managed", Rule: "user-data", Says: "lacks api-server",
		Break: func(o *Output) { o.Replace("nodes/local.*batch_user-data*", "api-server =", "# api-server =") },
	},
	{
		Row: 4, Title: "A self-managed role has no access entry", Platform: "self-managed", Rule: "node-role-not-admitted", Says: "nothing admits its role",
		Cause: "has no access entry",
		Break: func(o *Output) { o.Remove("nodes/aws_eks_access_entry.*general*") },
	},
	{
		Title: "A self-managed role's entry is not a node's", Platform: "self-managed", Rule: "node-role-not-admitted", Says: "as a node",
		Break: func(o *Output) { o.Set("nodes/aws_eks_access_entry.*general*", "type", `"STANDARD"`) },
	},
	{
		Row: 5, Title: "An ARM instance type on an x86 image", Platform: "managed", Rule: "image-architecture", Says: "m7g.large is arm64",
		Cause: "not a valid instance type for requested amiType",
		Break: func(o *Output) { o.Set(nodeGroup, "instance_types", `["m7g.large"]`) },
	},
	{
		Title: "An ARM instance type on an x86 image from a parameter", Platform: "self-managed", Rule: "image-architecture", Says: "bottlerocket/aws-k8s-1.36/x86_64",
		Break: func(o *Output) { o.Replace("nodes/aws_launch_template.*batch*", "c7i.large", "c7g.large") },
	},
	{
		Row: 7, Title: "Nodes have no route to the registry", Platform: "managed", Rule: "node-registry-unreachable", Also: []string{"credentials-unreachable"},
		Cause: "it has no route to 0.0.0.0/0",
		Says:  "cannot reach ec2, ecr.api, ecr.dkr: ",
		Break: func(o *Output) { o.Remove("network/aws_route.*private*") },
	},
	{
		Title: "The NAT gateway has no way out", Platform: "self-managed", Rule: "node-registry-unreachable", Says: "no route to an internet gateway",
		Break: func(o *Output) { o.Remove("network/aws_route.*public*") },
	},
	{
		Title: "A managed group is in a public subnet that gives no addresses", Platform: "aws-auth", Rule: "node-registry-unreachable", Says: "without a public address",
		Break: func(o *Output) {
			o.Replace(nodeGroup, "private_subnet_ids", "public_subnet_ids")
			o.Set("nodes/aws_launch_template.*", "network_interfaces.0.associate_public_ip_address", `"true"`)
		},
	},
	{
		Title: "A network without NAT lacks an endpoint", Platform: "sealed", Rule: "node-registry-unreachable", Says: "cannot reach ecr.dkr: ",
		Break: func(o *Output) { o.Remove("network/aws_vpc_endpoint.*ecrdkr*") },
	},
	{
		Title: "The endpoints admit another range", Platform: "sealed", Rule: "node-registry-unreachable", Also: []string{"credentials-unreachable"}, Says: "no ingress rule of network/",
		Break: func(o *Output) { o.Set("network/aws_vpc_security_group_ingress_rule.*", "cidr_ipv4", `"10.9.0.0/16"`) },
	},
	{
		Title: "Nodes may send only to the VPC, and S3's endpoint has no address there", Platform: "sealed", Rule: "node-registry-unreachable", Says: "to its prefix list",
		Break: func(o *Output) { o.Remove("cluster/aws_vpc_security_group_egress_rule.eks_nodes_https-to-s3*") },
	},
	{
		Title: "Pod Identity has no endpoint", Platform: "sealed", Rule: "credentials-unreachable", Says: "eks-auth",
		Break: func(o *Output) { o.Remove("network/aws_vpc_endpoint.*eks-auth*") },
	},
	{
		Title: "The control plane does not admit the nodes", Platform: "managed", Rule: "node-api-unreachable", Says: "admits TCP 443",
		Break: func(o *Output) { o.Remove("cluster/aws_vpc_security_group_ingress_rule.*api-from-*") },
	},
	{
		Title: "Nodes do not admit each other", Platform: "managed", Rule: "dns-unreachable", Says: "UDP 53",
		Break: func(o *Output) { o.Remove("cluster/aws_vpc_security_group_ingress_rule.eks_nodes_all-from-nodes*") },
	},
	{
		Title: "Nodes do not wait for their route", Platform: "managed", Rule: "nodes-before-route", Says: "addons/aws_route.late",
		Break: func(o *Output) {
			o.SetInStack("network", "output.nat", `{"value": "${`+o.Address("network/aws_nat_gateway.*")+`.id}"}`)
			o.Remove("network/aws_route.*private-use1-az1*")
			o.SetInStack("addons", "data.terraform_remote_state.late", `{"backend": "local", "config": {"path": "../../../.state/demo/us-east-1/network.tfstate"}}`)
			o.Add("addons/aws_route.late", `{
				"route_table_id": "${data.terraform_remote_state.late.outputs.private_route_table_ids[\"use1-az1\"]}",
				"destination_cidr_block": "0.0.0.0/0", "nat_gateway_id": "${data.terraform_remote_state.late.outputs.nat}"}`)
		},
	},
	{
		Title: "Subnets are too small for the nodes' maximum", Platform: "managed", Rule: "subnet-too-small", Says: "it has 27 addresses",
		Break: func(o *Output) { o.Set("network/aws_subnet.*private-use1-az1*", "cidr_block", `"10.0.0.0/27"`) },
	},
	{
		Title: "The nodes hold too few pods", Platform: "managed", Rule: "too-few-pod-slots", Says: "room for 0 more pods",
		Break: func(o *Output) { o.Set(nodeGroup, "instance_types", `["t3.micro"]`) },
	},
	{
		Row: 11, Title: "aws-auth drops a managed group's row", Platform: "aws-auth", Rule: "aws-auth-drops-role", Says: "no row for the role of nodes/",
		Break: func(o *Output) { o.Set("nodes/kubernetes_config_map_v1.*", "data.mapRoles", `"[]"`) },
	},
	{
		Row: 19, Title: "The minimum is above a desired size that is ignored", Platform: "mesh", Rule: "group-size", Says: "min 3, desired 2",
		Cause: "Minimum capacity 3 can't be greater than desired size 2",
		Break: func(o *Output) {
			o.Set(nodeGroup, "scaling_config.min_size", "3")
			o.Set(nodeGroup, "scaling_config.desired_size", "2") // in place of the guard's, which is within the limits
		},
	},
	{
		Title: "The desired size is ignored, with no autoscaler", Platform: "managed", Rule: "desired-size-ignored", Says: "no cluster-autoscaler release",
		Break: func(o *Output) { o.Set(nodeGroup, "lifecycle.ignore_changes", `["scaling_config[0].desired_size"]`) },
	},
	{
		Title: "Nodes are newer than the control plane", Platform: "managed", Rule: "kubernetes-version", Says: "its nodes run 1.37",
		Break: func(o *Output) { o.Set(nodeGroup, "version", `"1.37"`) },
	},
	{
		Row: 26, Title: "An EFA group lacks egress to itself", Platform: "sealed", Rule: "efa-rules-missing", Says: "no egress rule",
		Cause: "allows all traffic both to and from itself",
		Break: func(o *Output) { o.Remove("cluster/aws_vpc_security_group_egress_rule.*all-to-efa*") },
	},
	{
		Title: "An EFA group spans zones", Platform: "sealed", Rule: "efa-placement", Says: "across use1-az1 and use1-az2",
		Break: func(o *Output) {
			const subnets = "${data.terraform_remote_state.network-state.outputs.private_subnet_ids"
			o.Set("nodes/aws_autoscaling_group.*", "vpc_zone_identifier", `["`+subnets+`[\"use1-az1\"]}", "`+subnets+`[\"use1-az2\"]}"]`)
		},
	},
	{
		Title: "A role's prefix leaves no room for its suffix", Platform: "managed", Rule: "name-too-long", Says: "39 characters, and may have 38",
		Break: func(o *Output) {
			o.Set("nodes/aws_iam_role.*", "name_prefix", `"a-platform-with-a-rather-long-name-xyz-"`)
		},
	},
}
