package stacks_test

import (
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestFargateAloneRunsCorednsAndKeepsLogs(t *testing.T) {
	output := synth.Example(t, "13-fargate-ipv6")
	nodes, addons := output.Stack("nodes"), output.Stack("addons")

	nodes.RequireOrder("kubernetes_labels.fargate-logs*", "kubernetes_config_map_v1.fargate-logs*")
	nodes.RequireOrder("kubernetes_config_map_v1.fargate-logs*", "aws_eks_fargate_profile.*")
	nodes.RequireOrder("aws_iam_role_policy.fargate_apps_inline-write-logs*", "aws_eks_fargate_profile.fargate_apps*")
	nodes.Expect("aws_eks_fargate_profile.fargate_apps*", map[string]string{
		"lifecycle.create_before_destroy": "true", "selector.0.labels.app": "hello",
	})
	requireContains(t, nodes.One("aws_iam_role.fargate_apps*").At("assume_role_policy").Text(), "ArnLike", ":fargateprofile/nodeless/*")
	requireContains(t, nodes.One("aws_eks_fargate_profile.fargate_apps*").At("subnet_ids").JSON(), "private_subnet_ids")
	requireContains(t, addons.One("aws_eks_addon.coredns*").At("configuration_values").Text(),
		`"computeType": "Fargate"`, "drydock/kubernetes-version", "outputs.cluster_version")
}

func TestFargateBesideNodesTalksToThem(t *testing.T) {
	output := synth.Platform(t, `name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b], podCidr: 100.64.0.0/16}
cluster: {version: "1.36", nodeAuth: awsAuth}
nodeGroups: {a: {instanceTypes: [m7i.large], min: 1}}
fargateProfiles: {jobs: {selectors: [{namespace: jobs}]}}
efs: {}
`)
	cluster, nodes, addons := output.Stack("cluster"), output.Stack("nodes"), output.Stack("addons")
	requireCount(t, cluster, "aws_vpc_security_group_ingress_rule.eks_nodes_all-from-cluster-group*", 1)
	requireCount(t, cluster, "aws_vpc_security_group_ingress_rule.eks_cluster-group_all-from-nodes*", 1)
	requireContains(t, nodes.One("aws_eks_fargate_profile.*").At("subnet_ids").JSON(), "pod_subnet_ids")
	requireContains(t, nodes.One("kubernetes_config_map_v1.aws-auth*").At("data", "mapRoles").Text(), "system:node-proxier")
	addons.Expect("aws_eks_addon.coredns*", map[string]string{"configuration_values": "{}"})
	requireCount(t, addons, "aws_vpc_security_group_ingress_rule.efs-class*fargate*", 1)
}

func TestTheTerminationHandlerComesWithSpotAndTouchesNoNode(t *testing.T) {
	const handler = "helm_release.node-termination-handler*"
	const spot = "nodeGroups: {a: {instanceTypes: [m7i.large], min: 1, selfManaged: true, spot: true}}\n"
	on := synth.Platform(t, onNetwork(twoZones, spot))
	off := synth.Platform(t, onNetwork(twoZones, spot+"addons: {nodeTerminationHandler: {enabled: false}}"))

	on.Stack("addons").Expect(handler, map[string]string{"wait": "false"})
	requireCount(t, off.Stack("addons"), handler, 0)
	for _, pattern := range []string{"local.*user-data*", "aws_launch_template.*", "aws_autoscaling_group.*"} {
		if on.Stack("nodes").One(pattern).JSON() != off.Stack("nodes").One(pattern).JSON() {
			t.Errorf("the handler changes %s", pattern)
		}
	}
}
