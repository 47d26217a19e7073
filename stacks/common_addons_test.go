package stacks_test

import (
	"io"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

const commonAddons = `addons:
  loadBalancerController: {}
  gatewayApi: {}
  certManager: {zoneIds: [Z1]}
  externalDns: {zoneIds: [Z1, Z2], values: {extraArgs: [--aws-prefer-cname]}}
  mountpointS3: {buckets: [models], access: read}
  managedPrometheus: {}
  argoCd: {}
`

func TestCommonAddonsComeInOrderWithTheLeastRights(t *testing.T) {
	addons := synth.Platform(t, twoGroups+commonAddons).Stack("addons")
	addons.RequireOrder("helm_release.gateway-api*", "helm_release.load-balancer*")
	addons.RequireOrder("helm_release.load-balancer*", "aws_eks_addon.eks_cert-manager*")
	addons.RequireOrder("aws_eks_pod_identity_association.eks_cert-manager*", "aws_eks_addon.eks_cert-manager*")
	addons.RequireOrder("aws_eks_addon.*", "helm_release.argo-cd*")
	policyOf := func(name string) string {
		return addons.One("aws_iam_role_policy.eks_" + name + "*").At("policy").Text()
	}
	requireContains(t, policyOf("cert-manager"), "hostedzone/Z1", "ChangeResourceRecordSetsRecordTypes", "TXT")
	requireContains(t, policyOf("external-dns"), "hostedzone/Z1", "hostedzone/Z2")
	requireContains(t, addons.One("aws_eks_addon.eks_external-dns*").At("configuration_values").Text(),
		`"txtOwnerId": "demo.us-west-2"`, "--aws-prefer-cname", "--zone-id-filter=Z2")
	if policy := policyOf("aws-mountpoint"); !strings.Contains(policy, ":s3:::models/*") || strings.Contains(policy, "PutObject") {
		t.Errorf("a reader's policy is %s", policy)
	}
	addons.Expect("aws_prometheus_workspace.*", map[string]string{"lifecycle.prevent_destroy": "true"})
}

func TestBothSpellingsOfAnAddonGiveOneAddress(t *testing.T) {
	const old = "addons:\n  eks: {cert-manager: {}, external-dns: {policies: [AmazonRoute53FullAccess]}, aws-mountpoint-s3-csi-driver: {policies: [AmazonS3FullAccess]}}"
	before, after := synth.Platform(t, twoGroups+old).Stack("addons"), synth.Platform(t, twoGroups+commonAddons).Stack("addons")
	for _, block := range append(before.All("aws_eks_addon.*"), before.All("aws_iam_role.*")...) {
		after.One(block.Address)
	}
	_, err := app.Load(synth.Project(t, twoGroups+old+"\n  certManager: {}"), io.Discard)
	if err == nil || !strings.Contains(err.Error(), "is the same add-on as addons.certManager") {
		t.Errorf("got %v", err)
	}
}

func TestTheClustersFileSystemHasAStackAndAClass(t *testing.T) {
	output := synth.Platform(t, twoGroups+"efs: {}\ncharts: {hello: {chart: ./charts/hello}}")
	requireContains(t, order(output), "cluster-efs<network ", "addons<nodes,cluster,cluster-efs")
	files, addons := output.Stack("cluster-efs"), output.Stack("addons")
	files.Expect("aws_efs_file_system.*", map[string]string{"encrypted": "true", "lifecycle.prevent_destroy": "true"})
	requireCount(t, files, "aws_efs_mount_target.*", 2)
	requireCount(t, files, "aws_vpc_security_group_ingress_rule.*", 0)
	addons.RequireOrder("aws_eks_addon.eks_aws-efs-csi-driver*", "kubernetes_storage_class_v1.efs-class*")
	addons.RequireOrder("aws_vpc_security_group_ingress_rule.efs-class*", "helm_release.charts_hello*")
}
