package stacks_test

import (
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestStacksExistOnlyIfNeeded(t *testing.T) {
	const head = "name: demo\nregion: us-west-2\n"
	const ours = head + "network: {zones: [us-west-2a, us-west-2b]}\n"
	const existing = head + `network:
  zones: [us-west-2a, us-west-2b]
  existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}}
`
	const cluster, nodes = "cluster: {version: 1.36}\n", "nodeGroups: {a: {instanceTypes: [m7i.large], min: 1}}\n"
	for yaml, want := range map[string]string{
		ours:                                       "network",
		ours + cluster:                             "network cluster<network",
		ours + cluster + "namespaces: {a: {}}":     "network cluster<network addons<cluster",
		ours + cluster + nodes:                     "network cluster<network nodes<cluster,network addons<nodes,cluster",
		existing + cluster + nodes:                 "cluster nodes<cluster addons<nodes,cluster",
		ours + "retire: [cluster, addons, nodes]":  "network addons<network nodes<network,addons cluster<network,addons,nodes",
		ours + cluster + "retire: [nodes, addons]": "network cluster<network addons<network,cluster nodes<network,cluster,addons",
	} {
		if got := order(synth.Platform(t, yaml)); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", yaml, got, want)
		}
	}

	output := synth.Platform(t, existing+cluster+nodes)
	output.Stack("nodes").Expect("aws_eks_node_group.*", map[string]string{"subnet_ids": `["subnet-0000000a","subnet-0000000b"]`})
	output.Stack("cluster").Expect("data.aws_vpc.*", map[string]string{"id": "vpc-00000001"})

	retired := synth.Platform(t, ours+cluster+"retire: [addons]").Stack("addons")
	if retired.At("resource").JSON() != "null" || len(retired.At("provider").Keys()) != 4 {
		t.Errorf("a retired stack should have its three providers, the guard's, and no resource: %s", retired.JSON())
	}
}

func TestControlPlaneOrder(t *testing.T) {
	cluster := synth.Example(t, "01-eks").Stack("cluster")
	for _, earlier := range []string{"aws_security_group.*", "aws_vpc_security_group_*", "aws_cloudwatch_log_group.*", "aws_iam_role_policy*", "aws_kms_key.*"} {
		cluster.RequireOrder(earlier, "aws_eks_cluster.*")
	}
	for _, first := range []string{"vpc-cni", "kube-proxy", "eks-pod-identity-agent"} {
		cluster.Expect("aws_eks_addon.eks_"+first+"_*", map[string]string{"addon_name": first})
	}
	requireCount(t, cluster, "aws_eks_addon.*", 3) // any other would have no node to run on
}

func TestNodesWaitForTheirRightsAndAdmission(t *testing.T) {
	nodes := synth.Example(t, "06-private").Stack("nodes")
	nodes.RequireOrder("aws_iam_role_policy_attachment.managed_system_*CNI*", "aws_eks_node_group.*")
	nodes.RequireOrder("aws_iam_role_policy*.self-managed_gpu_*", "aws_autoscaling_group.*")
	nodes.RequireOrder("aws_eks_access_entry.*", "aws_autoscaling_group.*")
	nodes.Expect("aws_eks_access_entry.*", map[string]string{
		"type": "EC2_LINUX", "principal_arn": "${" + nodes.One("aws_iam_role.self-managed_gpu_*").Address + ".arn}",
	})
	for _, group := range []string{"aws_eks_node_group.*", "aws_autoscaling_group.*"} {
		nodes.Expect(group, map[string]string{"lifecycle.create_before_destroy": "true", "name": "null", "node_group_name": "null"})
	}
	requireContains(t, nodes.One("local.self-managed_gpu_*").Text(), "kind: \"NodeConfig\"", "outputs.service_cidr}", "outputs.endpoint}", "outputs.certificate_authority}")
}

func TestAwsAuthPrecedesEveryGroupWithEveryRow(t *testing.T) {
	output := variant(t, "02-self-managed", "  managed: {instanceTypes: [m7i.large], min: 1, subnets: public}")
	output.Stack("cluster").Expect("aws_eks_cluster.*", map[string]string{"access_config.authentication_mode": "API_AND_CONFIG_MAP"})
	nodes := output.Stack("nodes")
	nodes.RequireOrder("terraform_data.api_*", "kubernetes_config_map_v1.*")
	nodes.RequireOrder("kubernetes_config_map_v1.*", "aws_autoscaling_group.*")
	nodes.RequireOrder("kubernetes_config_map_v1.*", "aws_eks_node_group.*")
	requireCount(t, nodes, "aws_eks_access_entry.*", 0)
	requireCount(t, nodes, "aws_iam_role.*", 2)
	for _, role := range nodes.All("aws_iam_role.*") {
		requireContains(t, nodes.One("kubernetes_config_map_v1.*").At("data", "mapRoles").Text(), role.Address+".arn")
	}
}

func TestAddonsOrder(t *testing.T) {
	addons := variant(t, "01-eks", "  early: {chart: ./charts/hello, after: [hello, ebsCsi]}").Stack("addons")
	for _, later := range []string{"kubernetes_*", "helm_release.*", "aws_eks_addon.*"} {
		addons.RequireOrder("terraform_data.api_*", later)
	}
	addons.RequireOrder("aws_iam_role_policy_attachment.ebs-csi_*", "aws_eks_addon.ebs-csi_*")
	addons.RequireOrder("aws_eks_addon.*", "kubernetes_namespace_v1.*")
	addons.RequireOrder("kubernetes_storage_class_v1.*", "helm_release.*")
	addons.RequireOrder("kubernetes_namespace_v1.*", "helm_release.charts_hello_*")
	addons.RequireOrder("helm_release.charts_hello_*", "helm_release.charts_early_*")
}
