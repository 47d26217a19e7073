package stacks_test

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func adopted(t *testing.T, more string) synth.Output {
	imports := filepath.Join(t.TempDir(), "imports.yaml")
	synth.Must(t, os.WriteFile(imports, []byte(`
network:
  aws_security_group.old: {id: sg-00000001}
cluster:
  aws_iam_role.old: {id: old}
  aws_eks_cluster.old: {id: old, after: [aws_iam_role.old], arguments: {name: old, deletion_protection: true}}
nodes:
  aws_eks_node_group.old: {id: "old:workers"}
addons:
  aws_eks_addon.coredns: {id: "old:coredns", arguments: {addon_name: coredns}}
  aws_iam_role.added: {arguments: {name: added}}
`), 0o600))
	return synth.Platform(t, `name: old
region: us-west-2
network: {zones: [us-west-2a], existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a}}}
cluster: {version: "1.35"}
imports: `+strconv.Quote(imports)+"\n"+more)
}

func TestAdoptionAddsNothingToAWS(t *testing.T) {
	output := adopted(t, "")
	if got, want := order(output), "network cluster<network nodes<cluster addons<nodes,cluster"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for stack, count := range map[string]int{"network": 1, "cluster": 2, "nodes": 1, "addons": 2} {
		requireCount(t, output.Stack(stack), "aws_*", count)
	}
	cluster, addons := output.Stack("cluster"), output.Stack("addons")
	cluster.Expect("aws_eks_cluster.old", map[string]string{"version": "1.35", "deletion_protection": "true", "lifecycle.prevent_destroy": "true"})
	cluster.RequireOrder("aws_iam_role.old", "aws_eks_cluster.old")
	cluster.RequireOrder(sweepHook, "aws_eks_cluster.old")
	cluster.Expect(sweepHook, map[string]string{"input.keep_groups": `["sg-00000001"]`, "input.vpc_id": "vpc-00000001"})
	// With no gate and no hook, importing needs no way to the Kubernetes API.
	requireCount(t, addons, "terraform_data.*", 1)
	requireCount(t, addons, "terraform_data.guard_*", 1)
	addons.Expect("aws_iam_role.added", map[string]string{"lifecycle": "null"})
	if got := addons.At("import").JSON(); got != `[{"id":"old:coredns","to":"aws_eks_addon.coredns"}]` {
		t.Errorf("the import blocks are %s", got)
	}
}

func TestAnAdoptedClusterTakesDrydocksOwnSections(t *testing.T) {
	output := adopted(t, `protect: false
nodeGroups: {next: {instanceTypes: [m7i.large], min: 1}}
addons: {ebsCsi: {}, loadBalancerController: {binding: irsa}}
`)
	cluster, nodes, addons := output.Stack("cluster"), output.Stack("nodes"), output.Stack("addons")
	cluster.Expect("aws_eks_cluster.old", map[string]string{"deletion_protection": "false", "lifecycle": "null"})
	cluster.Expect("aws_eks_addon.*", map[string]string{"addon_name": "eks-pod-identity-agent"})
	requireCount(t, cluster, "aws_iam_openid_connect_provider.*", 1)
	requireContains(t, cluster.At("output", "node_security_group_id").JSON(), "cluster_security_group_id")
	requireCount(t, nodes, "aws_eks_node_group.*", 2)
	nodes.Expect("aws_eks_node_group.old", map[string]string{"lifecycle": "null"})
	requireCount(t, addons, "aws_eks_addon.coredns*", 1)
	requireCount(t, addons, "aws_eks_addon.ebs-csi*", 1)
}
