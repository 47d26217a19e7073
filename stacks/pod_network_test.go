package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func onNetwork(options, rest string) string {
	return "name: demo\nregion: us-west-2\ncluster: {version: \"1.36\"}\nnetwork: {" + options + "}\n" + rest
}

const (
	twoZones  = "zones: [us-west-2a, us-west-2b], "
	bothKinds = `nodeGroups:
  a: {instanceTypes: [m5.large, m5.xlarge], min: 1}
  b: {instanceTypes: [m5.large], min: 1, selfManaged: true, os: bottlerocket}
  c: {instanceTypes: [m5.large], min: 1, selfManaged: true, os: bottlerocket, userData: "settings.kubernetes.max-pods = 12"}
`
)

func userDataOf(nodes synth.Stack, group string) string {
	return nodes.One("local.*managed_" + group + "_user-data*").Text()
}

func TestPodsGetSubnetsOfTheirOwnBeforeAnyNode(t *testing.T) {
	output := synth.Platform(t, onNetwork("zones: [usw2-az1, usw2-az2], podCidr: 100.64.0.0/16, nat: none", bothKinds))
	network, cluster, nodes := output.Stack("network"), output.Stack("cluster"), output.Stack("nodes")

	network.RequireOrder("aws_vpc_ipv4_cidr_block_association.*", "aws_subnet.*pods*")
	network.RequireOrder("aws_vpc_endpoint.*", "aws_route_table_association.*pods*")
	network.Expect("aws_subnet.*pods-usw2-az2*", map[string]string{"cidr_block": "100.64.32.0/19"})
	network.Expect("aws_vpc_security_group_ingress_rule.*from-pods*", map[string]string{"cidr_ipv4": "100.64.0.0/16"})
	cluster.Expect("aws_vpc_security_group_egress_rule.eks_nodes_all-to-pods*", map[string]string{"cidr_ipv4": "100.64.0.0/16"})
	requireContains(t, cluster.One("aws_eks_addon.*vpc-cni*").At("configuration_values").Text(),
		`"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "true"`, "topology.k8s.aws/zone-id", `"usw2-az2": {`, "pod_subnet_ids")
	cluster.RequireOrder("aws_eks_addon.*vpc-cni*", "terraform_data.eks_ready*")

	requireContains(t, userDataOf(nodes, "a"), "maxPods: 20")
	requireContains(t, userDataOf(nodes, "b"), "max-pods = 20")
	requireContains(t, userDataOf(nodes, "c"), "max-pods = 12", "cluster-name")
}

func TestIPv6ReachesSubnetsRoutesRulesAndNodes(t *testing.T) {
	output := synth.Platform(t, onNetwork(twoZones+"ipv6: true, controlPlaneSubnets: true", bothKinds))
	network, cluster, nodes := output.Stack("network"), output.Stack("cluster"), output.Stack("nodes")

	ranges := map[string]bool{}
	for _, subnet := range network.All("aws_subnet.*") {
		ranges[subnet.At("ipv6_cidr_block").Text()] = true
		network.Expect(subnet.Address, map[string]string{"assign_ipv6_address_on_creation": "true"})
	}
	if len(ranges) != 6 {
		t.Errorf("six subnets have the ranges %v", ranges)
	}
	network.RequireOrder("aws_egress_only_internet_gateway.*", "aws_route_table_association.*private*")
	network.RequireOrder("aws_route.*public-ipv6*", "aws_route_table_association.*public*")
	cluster.Expect("aws_eks_cluster.*", map[string]string{"kubernetes_network_config.ip_family": "ipv6"})
	cluster.Expect("aws_vpc_security_group_egress_rule.eks_nodes_all-to-anywhere-ipv6*", map[string]string{"cidr_ipv6": "::/0"})
	requireContains(t, cluster.At("output", "service_cidr", "value").Text(), "service_ipv6_cidr")

	requireCount(t, nodes, "aws_iam_role_policy_attachment.*CNI*", 0)
	nodes.RequireOrder("aws_iam_role_policy.managed_a_inline-cni-ipv6*", "aws_eks_node_group.*")
	requireContains(t, userDataOf(nodes, "b"), "max-pods = 110", "cidrhost(")
}

func TestIPv6OpensNoWayOutOfASealedNetwork(t *testing.T) {
	output := synth.Platform(t, onNetwork(twoZones+"ipv6: true, nat: none", bothKinds+"addons: {vpcCni: {binding: podIdentity}}"))
	requireCount(t, output.Stack("network"), "aws_egress_only_internet_gateway.*", 0)
	cluster := output.Stack("cluster")
	if strings.Contains(cluster.JSON(), "::/0") {
		t.Error("a rule lets IPv6 out of the VPC")
	}
	requireCount(t, cluster, "aws_vpc_security_group_egress_rule.eks_nodes_all-to-vpc-ipv6*", 1)
	requireCount(t, cluster, "aws_iam_role_policy.eks_vpc-cni_inline-cni-ipv6*", 1)
}

func TestWindowsNodesGetAddressesAnImageAndATaint(t *testing.T) {
	output := synth.Platform(t, strings.Replace(onNetwork(twoZones, `nodeGroups:
  a: {instanceTypes: [m5.large], min: 1}
  w: {instanceTypes: [m5.large], max: 2, os: windows, windowsInstallation: full, userData: "Write-Host ${env:PATH}"}
addons: {clusterAutoscaler: {}, vpcCni: {prefixDelegation: true}}
`), `"1.36"`, `"1.36", nodeAuth: awsAuth`, 1))
	cluster, nodes := output.Stack("cluster"), output.Stack("nodes")

	cluster.RequireOrder("aws_iam_role_policy_attachment.*VPCResourceController*", "aws_eks_cluster.*")
	requireContains(t, cluster.One("aws_eks_addon.*vpc-cni*").At("configuration_values").Text(), `"enableWindowsIpam": "true"`)
	nodes.Expect("aws_eks_node_group.managed_w*", map[string]string{"ami_type": "WINDOWS_FULL_2022_x86_64", "taint.0.value": "windows"})
	nodes.Expect("aws_launch_template.managed_w*", map[string]string{"block_device_mappings.0.device_name": "/dev/sda1"})
	requireContains(t, nodes.One("data.aws_ssm_parameter.managed_w*").At("name").Text(), "Windows_Server-2022-English-Full-EKS_Optimized-")
	requireContains(t, userDataOf(nodes, "w"), "<powershell>\nWrite-Host ${env:PATH}\n</powershell>")
	requireCount(t, nodes, "aws_autoscaling_group_tag.*PrivateIPv4Address*", 1)
	if rows := nodes.One("kubernetes_config_map_v1.*").At("data", "mapRoles").Text(); strings.Count(rows, "eks:kube-proxy-windows") != 1 {
		t.Errorf("the rows are %s", rows)
	}
}
