package stacks_test

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestDataIsBesideTheControlPlaneAndVolumesAreLast(t *testing.T) {
	const want = "network lustre<network cluster<network hyperpod<cluster,network addons<hyperpod,cluster volumes<addons,cluster,lustre"
	if got := order(synth.Example(t, "04-hyperpod")); got != want {
		t.Errorf("got %s", got)
	}
}

func TestLustreFollowsItsRulesAndIsProtected(t *testing.T) {
	stack := synth.Example(t, "07-lustre").Stack("lustre")
	stack.Expect("aws_fsx_lustre_file_system.*", map[string]string{
		"deployment_type": "PERSISTENT_2", "storage_type": "SSD", "file_system_type_version": "2.15", "per_unit_storage_throughput": "250",
		"data_compression_type": "LZ4", "metadata_configuration.mode": "AUTOMATIC", "lifecycle.prevent_destroy": "true",
	})
	stack.Expect("aws_vpc_security_group_ingress_rule.*988*", map[string]string{
		"from_port": "988", "referenced_security_group_id": "${" + stack.One("aws_security_group.*").Address + ".id}",
	})
	requireCount(t, stack, "aws_vpc_security_group_*", 4)
	stack.RequireOrder("aws_vpc_security_group_*", "aws_fsx_lustre_file_system.*")
	stack.RequireOrder("aws_s3_bucket.*", "aws_fsx_lustre_file_system.*")
	stack.Expect("aws_s3_bucket.*checkpoints*", map[string]string{"lifecycle.prevent_destroy": "true", "force_destroy": "false"})
	stack.Expect("aws_s3_bucket_versioning.*checkpoints*", map[string]string{"versioning_configuration.status": "Enabled"})
	stack.Expect("aws_s3_bucket_public_access_block.*checkpoints*", map[string]string{"block_public_policy": "true", "restrict_public_buckets": "true"})
	requireContains(t, stack.One("aws_s3_bucket_policy.*checkpoints*").At("policy").Text(), `"Deny"`, "aws:SecureTransport")

	lifted := variant(t, "07-lustre", "protect: false").Stack("lustre")
	lifted.Expect("aws_fsx_lustre_file_system.*", map[string]string{"lifecycle.prevent_destroy": "false"})
	lifted.Expect("aws_s3_bucket.*checkpoints*", map[string]string{"lifecycle.prevent_destroy": "false", "force_destroy": "true"})
}

func TestLinksImportWhatIsThereAndNeverExportDeletionsUnasked(t *testing.T) {
	stack := variant(t, "07-lustre", "", "checkpoints: {}", "checkpoints: {}\n    theirs: {bucket: lake, prefix: /raw/}").Stack("lustre")
	for name, export := range map[string]string{"checkpoints": `["NEW","CHANGED"]`, "datasets": "null", "theirs": "null"} {
		stack.Expect("aws_fsx_data_repository_association.*"+name+"*", map[string]string{
			"file_system_path": "/" + name, "batch_import_meta_data_on_create": "true", "s3.auto_export_policy.events": export,
		})
	}
	stack.Expect("aws_fsx_data_repository_association.*theirs*", map[string]string{"data_repository_path": "s3://lake/raw"})
	stack.RequireOrder("aws_fsx_data_repository_association.*checkpoints*", "aws_fsx_data_repository_association.*datasets*")
	synth.Example(t, "04-hyperpod").Stack("lustre").RequireOrder("aws_s3_object.*", "aws_fsx_data_repository_association.*")
}

func TestClaimsArePinnedAndSurviveGrowth(t *testing.T) {
	volumes := synth.Example(t, "04-hyperpod").Stack("volumes")
	volume := volumes.One("kubernetes_persistent_volume_v1.*")
	volumes.Expect(volume.Address, map[string]string{
		"spec.0.access_modes": `["ReadWriteMany"]`, "spec.0.persistent_volume_reclaim_policy": "Retain", "spec.0.capacity.storage": "1200Gi",
		"spec.0.claim_ref": `{"name":"fsx-claim","namespace":"default"}`,
		"spec.0.persistent_volume_source.csi.volume_attributes.dnsname":   "${data.terraform_remote_state.lustre-state.outputs.dns_name}",
		"spec.0.persistent_volume_source.csi.volume_attributes.mountname": "${data.terraform_remote_state.lustre-state.outputs.mount_name}",
	})
	claim := volumes.One("kubernetes_persistent_volume_claim_v1.*")
	volumes.Expect(claim.Address, map[string]string{
		"spec.volume_name": "${" + volume.Address + ".metadata[0].name}", "spec.storage_class_name": volume.At("spec", "0", "storage_class_name").Text(),
	})
	volumes.Expect("kubernetes_storage_class_v1.*", map[string]string{"storage_provisioner": "kubernetes.io/no-provisioner"})
	for _, earlier := range []string{"helm_release.fsx*", "aws_vpc_security_group_*", claim.Address} {
		volumes.RequireOrder(earlier, "kubernetes_pod_v1.*")
	}
	requireCount(t, volumes, "aws_iam_*", 0)

	grown := variant(t, "04-hyperpod", "", "capacityGiB: 1200", "capacityGiB: 4800").Stack("volumes")
	grown.Expect(volume.Address, map[string]string{"spec.0.capacity.storage": "4800Gi"})
	if grown.One(claim.Address).JSON() != claim.JSON() {
		t.Error("growing the file system changed the claim")
	}
}

func TestLustreRulesGoBothWaysInTheLaterStack(t *testing.T) {
	const servers, clients = "${data.terraform_remote_state.lustre-state.outputs.security_group_id}", "${data.terraform_remote_state.cluster-state.outputs.hyperpod_security_group_id}"
	volumes := synth.Example(t, "04-hyperpod").Stack("volumes")
	for _, ports := range []string{"988", "1018-1023"} {
		for direction, word := range map[string]string{"ingress": "from", "egress": "to"} {
			rule := "aws_vpc_security_group_" + direction + "_rule.*_" + ports + "-" + word
			volumes.Expect(rule+"-hyperpod*", map[string]string{"security_group_id": servers, "referenced_security_group_id": clients})
			volumes.Expect(rule+"-file-servers*", map[string]string{"security_group_id": clients, "referenced_security_group_id": servers})
		}
	}
	efa := variant(t, "04-hyperpod", "", "capacityGiB: 1200", "efa: true")
	efa.Stack("lustre").Expect("aws_vpc_security_group_egress_rule.*", map[string]string{"ip_protocol": "-1"})
	efa.Stack("volumes").Expect("aws_vpc_security_group_egress_rule.*to-file-servers*", map[string]string{"ip_protocol": "-1"})
}

func TestDynamicProvisioningAndChartsThatMountClaims(t *testing.T) {
	output := synth.Example(t, "07-lustre")
	volumes := output.Stack("volumes")
	volumes.Expect("aws_eks_pod_identity_association.*", map[string]string{"service_account": "fsx-csi-controller-sa"})
	volumes.RequireOrder("aws_eks_pod_identity_association.*", "helm_release.fsx*")
	volumes.RequireOrder("aws_iam_role_policy.*", "helm_release.fsx*")
	volumes.RequireOrder("kubernetes_persistent_volume_claim_v1.*", "helm_release.charts_hello_*")
	volumes.Expect("helm_release.charts_hello_*", map[string]string{"namespace": "research"})
	requireContains(t, valuesOf(volumes, "charts_hello"), `name: "reporter"`)
	requireCount(t, output.Stack("addons"), "helm_release.*", 0)
}

func TestExistingLustreIsOnlyWrapped(t *testing.T) {
	output := variant(t, "07-lustre", "", "capacityGiB: 2400", "existing: {fileSystemId: fs-00000001, dnsName: fs.example, mountName: abc}")
	requireCount(t, output.Stack("lustre"), "aws_fsx_lustre_file_system.*", 0)
	output.Stack("lustre").Expect("aws_fsx_data_repository_association.*datasets*", map[string]string{"file_system_id": "fs-00000001"})
	requireCount(t, output.Stack("volumes"), "aws_vpc_security_group_*", 0)
	requireCount(t, output.Stack("volumes"), "kubernetes_persistent_volume_v1.*", 2)
}

func TestHyperPodFollowsAllThatItNeeds(t *testing.T) {
	output := synth.Example(t, "04-hyperpod")
	stack := output.Stack("hyperpod")
	for _, earlier := range []string{"helm_release.*", "aws_s3_object.*", "aws_iam_role_policy*", "terraform_data.api_*"} {
		stack.RequireOrder(earlier, "aws_cloudformation_stack.*")
	}
	stack.Expect("helm_release.*", map[string]string{"wait": "false", "dependency_update": "true", "namespace": "kube-system"})
	requireContains(t, stack.One("helm_release.*").At("values", "0").Text(), `region: "us-west-2"`)
	requireContains(t, stack.One("aws_cloudformation_stack.*").At("template_body").Text(), `private_subnet_ids["usw2-az2"]`, `"NodeRecovery": "Automatic"`, `"VolumeSizeInGB": 500`)

	cluster := output.Stack("cluster")
	group := "${" + cluster.One("aws_security_group.eks_hyperpod_*").Address + ".id}"
	for _, rule := range []string{"ingress_rule.eks_hyperpod_all-from-hyperpod", "egress_rule.eks_hyperpod_all-to-hyperpod"} {
		cluster.Expect("aws_vpc_security_group_"+rule+"_*", map[string]string{"ip_protocol": "-1", "referenced_security_group_id": group})
	}
	cluster.Expect("aws_vpc_security_group_ingress_rule.eks_control-plane_api-from-hyperpod_*", map[string]string{"referenced_security_group_id": group})
	cluster.Expect("aws_vpc_security_group_ingress_rule.eks_hyperpod_high-ports-*", map[string]string{"security_group_id": group})
}

func TestAddonsTolerateHealthChecksOnlyWhereTheyMust(t *testing.T) {
	const taint, more = "sagemaker.amazonaws.com/node-health-status", "addons: {ebsCsi: {}, loadBalancerController: {}}\n"
	addons := variant(t, "04-hyperpod", more).Stack("addons")
	for _, pattern := range []string{"aws_eks_addon.coredns_*", "aws_eks_addon.ebs-csi_*", "helm_release.*"} {
		requireContains(t, addons.One(pattern).JSON(), taint)
	}
	if mixed := variant(t, "04-hyperpod", more+"nodeGroups: {a: {instanceTypes: [m7i.large], min: 2}}"); strings.Contains(mixed.Stack("addons").JSON(), taint) {
		t.Error("add-ons may land on nodes under stress although there are others")
	}
}

func TestHyperPodsChartOwnsEveryDevicePlugin(t *testing.T) {
	output := variant(t, "04-hyperpod", "nodeGroups: {gpu: {instanceTypes: [g6e.12xlarge], min: 1, efa: true, zones: [usw2-az2]}}")
	requireCount(t, output.Stack("addons"), "helm_release.*", 0)
	requireContains(t, output.Stack("hyperpod").One("helm_release.*").At("values", "0").Text(), "drydock/nvidia-plugin", `"g6e.12xlarge"`, `"ml.g5.8xlarge"`)
}

func TestUsersOnCreateScriptArrivesWithUnixLineEnds(t *testing.T) {
	script := filepath.Join(t.TempDir(), "setup.sh")
	synth.Must(t, os.WriteFile(script, []byte("\ufeff#!/bin/bash\r\necho \"é ${HOME}\"\r\n"), 0o644))
	stack := variant(t, "04-hyperpod", "", "hyperpod:\n", "hyperpod:\n  onCreate: "+script+"\n").Stack("hyperpod")
	stack.Expect("aws_s3_object.*", map[string]string{"content_base64": base64.StdEncoding.EncodeToString([]byte("#!/bin/bash\necho \"é ${HOME}\"\n"))})
}
