package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const poolsBase = `name: demo
region: us-west-2
tags: {team: a}
nodeGroups: {system: {instanceTypes: [m7i.large], min: 1}}
`

const plainNetwork = "network: {zones: [us-west-2a, us-west-2b]}\n"

func releaseValues(stack synth.Stack, release string) string {
	return stack.One("helm_release."+release).At("values", "0").Text()
}

func TestKarpentersNodesGoBeforeAllThatTheyNeed(t *testing.T) {
	addons := synth.Example(t, "11-karpenter").Stack("addons")
	const controller, wait = "helm_release.karpenter_release_*", "terraform_data.karpenter_remove-nodes_372885A8" // as a teardown names it
	for _, earlier := range []string{
		"helm_release.karpenter_definitions_*", "aws_eks_access_entry.karpenter_*", "aws_iam_instance_profile.karpenter_*",
		"aws_iam_role_policy*.karpenter_*", "aws_cloudwatch_event_target.*", "aws_sqs_queue_policy.*", "aws_eks_addon.coredns_*",
	} {
		addons.RequireOrder(earlier, controller)
	}
	addons.RequireOrder(controller, wait)
	addons.RequireOrder(wait, "helm_release.node-pools_*")
	addons.RequireOrder("helm_release.node-pools_*", "aws_eks_addon.ebs-csi_*")
	requireCount(t, addons, "aws_cloudwatch_event_rule.*", 5)
	addons.Expect("aws_eks_access_entry.karpenter_*", map[string]string{"type": "EC2_LINUX"})
	addons.Expect(controller, map[string]string{"repository_password": "null", "version": "1.14.1"})
	addons.Expect("helm_release.karpenter_definitions_*", map[string]string{"version": "1.14.1", "take_ownership": "null"})
	requireContains(t, releaseValues(addons, "karpenter_release_*"), `reservedENIs: "1"`)
	requireCount(t, addons, "helm_release.nvidia*", 0) // Bottlerocket has its own
	requireCount(t, addons, "terraform_data.node-pools_general_*", 2)
	requireContains(t, addons.One("data.aws_ssm_parameter.node-pools_gpu_*").JSON(), "cluster_version}-nvidia/x86_64")
}

func TestKarpenterInALandingZoneWithNoInternet(t *testing.T) {
	output := synth.Platform(t, poolsBase+`network: {zones: [us-west-2a, us-west-2b], nat: none}
cluster: {version: "1.36"}
imageMirror: 123456789012.dkr.ecr.us-west-2.amazonaws.com
iam: {permissionsBoundary: workloads, path: /platform/}
kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/own
nodeProxy: {url: "http://10.0.0.9:3128"}
caBundle: `+synth.Root("test", "synth", "testdata", "ca.pem")+`
addons: {karpenter: {}}
nodePools: {gpu: {instanceCategories: [g]}}
lustre: {}`)
	addons := output.Stack("addons")
	requireContains(t, releaseValues(addons, "karpenter_release_*"), "isolatedVPC: true", "replicas: 1", "HTTPS_PROXY", "amazonaws.com/karpenter/controller")
	requireContains(t, releaseValues(addons, "node-pools_gpu_*"),
		"key/own", "http://10.0.0.9:3128", "BEGIN CERTIFICATE", "drydock/nvidia-plugin", "instance-gpu-manufacturer", "instanceProfile", "team")
	requireContains(t, addons.One("aws_iam_role_policy.karpenter_inline-karpenter_*").JSON(), "key/own", "AWSServiceRoleForEC2Spot")
	requireContains(t, addons.One("aws_iam_role.karpenter_nodes_*").JSON(), "policy/workloads")
	addons.Expect("aws_iam_instance_profile.*", map[string]string{"path": "/platform/"})
	requireCount(t, addons, "helm_release.nvidia*", 1)
	requireCount(t, output.Stack("network"), "aws_vpc_endpoint.*-sqs_*", 1)
	if volumes := output.Stack("volumes").JSON(); strings.Contains(volumes, "from-addons") {
		t.Error("the group that pools share with node groups is admitted to Lustre twice")
	}
}

func TestAutoModeAloneLeavesOutWhatItHasBuiltIn(t *testing.T) {
	output := synth.Example(t, "12-auto-mode")
	cluster, addons := output.Stack("cluster"), output.Stack("addons")
	requireCount(t, cluster, "aws_eks_addon.*", 0)
	requireCount(t, addons, "aws_eks_addon.*", 0)
	cluster.Expect("aws_eks_cluster.*", map[string]string{
		"compute_config.enabled": "true", "compute_config.node_pools": `["general-purpose","system"]`, "bootstrap_self_managed_addons": "false",
		"storage_config.block_storage.enabled": "true", "kubernetes_network_config.elastic_load_balancing.enabled": "true",
	})
	cluster.RequireOrder("aws_iam_role_policy*", "aws_eks_cluster.*")
	requireContains(t, cluster.One("aws_iam_role.eks_role_*").JSON(), "sts:TagSession")
	addons.Expect("aws_eks_access_entry.*", map[string]string{"type": "EC2"})
	addons.RequireOrder("aws_eks_access_policy_association.*", "helm_release.node-pools_*")
	addons.RequireOrder("helm_release.node-pools_*", "helm_release.charts_*")
	requireContains(t, addons.One("kubernetes_storage_class_v1.*").JSON(), `is-default-class":"true"`, "ebs.csi.eks.amazonaws.com", "Retain")
}

func TestAutoModeBesideOtherNodes(t *testing.T) {
	output := synth.Platform(t, poolsBase+plainNetwork+`cluster: {version: "1.36", autoMode: {builtInPools: []}}
addons: {karpenter: {}, ebsCsi: {}, loadBalancerController: {}}
nodePools: {old: {provisioner: karpenter}, new: {provisioner: autoMode}}
efs: {}
lustre: {}`)
	cluster, addons := output.Stack("cluster"), output.Stack("addons")
	requireCount(t, cluster, "aws_eks_addon.*", 3)
	requireCount(t, addons, "aws_eks_addon.coredns_*", 1)
	cluster.Expect("aws_eks_cluster.*", map[string]string{"compute_config": `{"enabled":true}`})
	requireCount(t, cluster, "aws_vpc_security_group_ingress_rule.*all-from-cluster-group*", 2)
	addons.Expect("helm_release.karpenter_definitions_*", map[string]string{"take_ownership": "true"})
	requireContains(t, addons.One("kubernetes_storage_class_v1.auto-mode_*").JSON(), `is-default-class":"false"`)
	requireContains(t, releaseValues(addons, "node-pools_new_*"), "cluster_security_group_id", "eks.amazonaws.com/instance-category", "336h")
	for _, stack := range []string{"addons", "volumes"} { // EFS and Lustre
		requireContains(t, output.Stack(stack).At("resource", "aws_vpc_security_group_ingress_rule").JSON(), "outputs.cluster_security_group_id")
	}
}
