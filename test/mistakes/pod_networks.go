package mistakes

const (
	privateSubnets = "network/aws_subnet.*private*"
	podSubnets     = "network/aws_subnet.*pods*"
)

var ofPodNetworks = []Mistake{
	{
		Title: "An IPv6 cluster is given a range for Services", Platform: "ipv6", Rule: "ipv6-cluster", Says: "service_ipv4_cidr",
		Break: func(o *Output) { o.Set(controlPlane, "kubernetes_network_config.service_ipv4_cidr", `"172.20.0.0/16"`) },
	},
	{
		Title: "An IPv6 cluster in IPv4 subnets", Platform: "ipv6", Rule: "ipv6-cluster", Says: "has no IPv6 range",
		Break: func(o *Output) { o.Set(privateSubnets, "ipv6_cidr_block", "null") },
	},
	{
		Title: "The nodes' subnets assign no IPv6 address", Platform: "ipv6", Rule: "ipv6-cluster", Says: "assigns no IPv6 addresses",
		Break: func(o *Output) { o.Set(privateSubnets, "assign_ipv6_address_on_creation", "false") },
	},
	{
		Title: "IPv6 on a type before Nitro", Platform: "ipv6", Rule: "ipv6-cluster", Says: "older than Nitro",
		Break: func(o *Output) { o.Set(nodeGroup, "instance_types", `["m4.large"]`) },
	},
	{
		Title: "nodeadm is told the IPv4 range", Platform: "ipv6", Rule: "ipv6-cluster", Says: "NodeConfig has an IPv4 range",
		Break: func(o *Output) { o.Replace("cluster/output.service_cidr", "service_ipv6_cidr", "service_ipv4_cidr") },
	},
	{
		Title: "Bottlerocket is told an IPv4 address for DNS", Platform: "ipv6", Rule: "ipv6-cluster", Says: "cluster-dns-ip",
		Break: func(o *Output) {
			o.Replace("nodes/local.*rocket*", "cluster-dns-ip = ", "cluster-dns-ip = '172.20.0.10' # ")
		},
	},
	{
		Title: "Custom networking on IPv6", Platform: "ipv6", Rule: "ipv6-cluster", Says: "custom networking",
		Also:  []string{"cni-custom-networking"},
		Break: setValues(cniAddon, `{"env": {"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "true"}}`),
	},
	{
		Title: "The CNI may not assign IPv6 addresses", Platform: "ipv6", Rule: "role-lacks-rights", Says: "ec2:AssignIpv6Addresses",
		Break: func(o *Output) { o.Remove("nodes/aws_iam_role_policy.*cni-ipv6*") },
	},
	{
		Title: "The nodes let only IPv4 out", Platform: "ipv6", Rule: "ipv6-unreachable", Says: "cannot reach the API over IPv6",
		Break: func(o *Output) { o.Remove("cluster/aws_vpc_security_group_egress_rule.*anywhere-ipv6*") },
	},
	{
		Title: "Private subnets have no IPv6 route", Platform: "ipv6", Rule: "ipv6-unreachable", Says: "has no IPv6 route",
		Break: func(o *Output) { o.Remove("network/aws_route.*private*ipv6*") },
	},
	{
		Title: "The pods' subnets are in one zone", Platform: "pod-range", Rule: "pod-subnet-unreachable", Says: "in another zone",
		Break: func(o *Output) { o.Set(podSubnets, "availability_zone", `"us-east-1a"`) },
	},
	{
		Title: "The endpoints admit only the first range", Platform: "pod-range", Rule: "pod-subnet-unreachable", Says: "its pods do not",
		Break: func(o *Output) { o.Remove("network/aws_vpc_security_group_ingress_rule.*from-pods*") },
	},
	{
		Title: "The pods' subnet is too small", Platform: "pod-range", Rule: "subnet-too-small", Says: "full nodes would take 200",
		Break: func(o *Output) { o.Set("network/aws_subnet.*pods*1a*", "cidr_block", `"100.64.0.0/26"`) },
	},
	{
		Title: "The limit of pods counts the first interface", Platform: "pod-range", Rule: "more-pods-than-addresses", Says: "the 20 pods",
		Break: func(o *Output) { o.Replace("nodes/local.*user-data*", "maxPods: 20", "maxPods: 29") },
	},
	{
		Title: "The limit of pods is left to the image", Platform: "pod-range", Rule: "more-pods-than-addresses", Says: "counts the first",
		Break: func(o *Output) { o.Replace("nodes/local.*user-data*", "maxPods: 20", "podPidsLimit: 4096") },
	},
}
