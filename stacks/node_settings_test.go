package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const (
	platformKey = "arn:aws:kms:us-west-2:123456789012:key/platform"
	groupKey    = "arn:aws:kms:us-west-2:123456789012:key/group"
)

func TestRulesOpenOneGroupAndNeverStopADestroy(t *testing.T) {
	const sweep = "terraform_data.interfaces_sweep_*"
	output := synth.Platform(t, smallCluster+`nodeGroups:
  closed: {instanceTypes: [m7i.large], min: 1}
  emptied: {instanceTypes: [m7i.large], min: 1, selfManaged: true, allowFrom: {}}
  open:
    instanceTypes: [m7i.large]
    min: 1
    securityGroupIds: [sg-0123456789abcdef0]
    allowFrom:
      admins: {ports: [22], cidrs: [10.200.0.0/16]}
      monitoring: {ports: [22, 9400-9410], cidrs: [10.200.0.0/16]}
`)
	nodes := output.Stack("nodes")
	own := "${" + nodes.One("aws_security_group.managed_open_*").Address + ".id}"
	nodes.Expect("aws_security_group.managed_open_*", map[string]string{
		"tags": `{"Name":"demo-open"}`, "lifecycle.create_before_destroy": "true",
	})
	nodes.Expect("aws_launch_template.managed_open_*", map[string]string{
		"network_interfaces.0.security_groups.1": own, "network_interfaces.0.security_groups.2": "sg-0123456789abcdef0",
	})
	nodes.Expect("aws_launch_template.managed_closed_*", map[string]string{"network_interfaces.0.security_groups.1": "null"})
	requireCount(t, nodes, "aws_security_group.self-managed_emptied_*", 1)
	requireCount(t, nodes, "aws_vpc_security_group_ingress_rule.*", 2) // port 22 once, since EC2 refuses a second
	nodes.Expect("aws_vpc_security_group_ingress_rule.managed_open_tcp-9400-9410-from-10-200-0-0-16_*", map[string]string{
		"security_group_id": own, "from_port": "9400", "to_port": "9410", "cidr_ipv4": "10.200.0.0/16", "description": "monitoring",
	})
	nodes.RequireOrder("aws_security_group.*", sweep)
	nodes.RequireOrder(sweep, "aws_eks_node_group.managed_open_*")
	nodes.RequireOrder(sweep, "aws_autoscaling_group.*")

	removed := synth.Platform(t, smallCluster+"retire: [nodes]").Stack("nodes").At("removed", "0")
	hook := nodes.One(sweep)
	if removed.At("from").Text() != hook.Address || removed.At("provisioner").JSON() != hook.At("provisioner").JSON() {
		t.Errorf("%s is not the hook %s", removed.JSON(), hook.Address)
	}
}

func TestAGroupsTagsAndKeyWinOverThePlatforms(t *testing.T) {
	output := synth.Platform(t, smallCluster+"kmsKeyArn: "+platformKey+`
tags: {team: all, tier: all}
addons: {clusterAutoscaler: {}}
nomad: {}
nodeGroups:
  plain: {instanceTypes: [m7i.large], min: 1}
  own:
    instanceTypes: [m7i.large]
    min: 1
    max: 2
    os: bottlerocket
    diskIops: 6000
    diskKmsKeyArn: `+groupKey+`
    tags: {Name: web, tier: "${own}", k8s.io/cluster-autoscaler/enabled: "true"}
  scaled: {instanceTypes: [m7i.large], max: 2, selfManaged: true, tags: {k8s.io/cluster-autoscaler/enabled: "true"}}
`)
	nodes := output.Stack("nodes")
	for _, kind := range []string{"0", "1", "2"} {
		tags := "tag_specifications." + kind + ".tags."
		nodes.Expect("aws_launch_template.managed_own_*", map[string]string{tags + "Name": "web", tags + "team": "all", tags + "tier": "${own}"})
	}
	nodes.Expect("aws_eks_node_group.managed_own_*", map[string]string{"tags.tier": "${own}"})
	nodes.Expect("aws_autoscaling_group_tag.managed_own_tag-own-tier_*", map[string]string{"tag.value": "${own}"})
	requireCount(t, nodes, "aws_autoscaling_group_tag.managed_own_tag-own-*", 2) // and not the one that is EKS's
	if got := strings.Count(nodes.One("aws_autoscaling_group.*").JSON(), "cluster-autoscaler/enabled"); got != 1 {
		t.Errorf("the self-managed group has the tag %d times", got)
	}

	const system, data = "block_device_mappings.0.ebs.", "block_device_mappings.1.ebs."
	nodes.Expect("aws_launch_template.managed_own_*", map[string]string{
		system + "kms_key_id": groupKey, system + "iops": "null", data + "kms_key_id": groupKey, data + "iops": "6000",
	})
	nodes.Expect("aws_launch_template.managed_plain_*", map[string]string{system + "kms_key_id": platformKey})
	output.Stack("nomad").Expect("aws_launch_template.nomad_servers_*", map[string]string{system + "kms_key_id": platformKey})
	output.Stack("cluster").Expect("aws_eks_cluster.*", map[string]string{"encryption_config.provider.key_arn": platformKey})
}

func TestNodesFromYourTemplateReachTheOthers(t *testing.T) {
	output := synth.Platform(t, smallCluster+`nodeGroups:
  plain: {instanceTypes: [m7g.large], min: 1, launchTemplate: {id: lt-0123456789abcdef0, version: 3}}
  whole:
    instanceTypes: [m7i.large]
    min: 1
    launchTemplate: {id: lt-0123456789abcdef1, version: 1, setsImage: true, setsInstanceType: true}
`)
	nodes, cluster := output.Stack("nodes"), output.Stack("cluster")
	requireCount(t, nodes, "aws_launch_template.*", 0)
	nodes.Expect("aws_eks_node_group.managed_plain_*", map[string]string{
		"launch_template": `{"id":"lt-0123456789abcdef0","version":"3"}`, "ami_type": "AL2023_ARM_64_STANDARD",
		"instance_types": `["m7g.large"]`,
	})
	nodes.Expect("aws_eks_node_group.managed_whole_*", map[string]string{"ami_type": "CUSTOM", "instance_types": "null", "version": "null"})
	requireContains(t, nodes.One("terraform_data.managed_plain_image_*").At("triggers_replace").JSON(), `"3"`)
	requireContains(t, cluster.One("*.eks_nodes_all-from-cluster-group_*").At("referenced_security_group_id").Text(),
		"cluster_security_group_id")
	requireContains(t, cluster.One("*.eks_cluster-group_all-from-nodes_*").At("security_group_id").Text(), "cluster_security_group_id")
}

func TestTheControlPlanesSubnetsMoveNoOther(t *testing.T) {
	output := synth.Platform(t, strings.Replace(smallCluster, "]}", "], controlPlaneSubnets: true}", 1))
	network := output.Stack("network")
	for _, before := range synth.Platform(t, smallCluster).Stack("network").All("*") {
		if after := network.One(before.Address); after.JSON() != before.JSON() {
			t.Errorf("%s became %s", before.JSON(), after.JSON())
		}
	}
	network.Expect("aws_subnet.network_control-plane-us-west-2b_*", map[string]string{
		"cidr_block": "10.0.248.16/28", "tags": `{"Name":"demo-control-plane-us-west-2b"}`,
	})
	requireCount(t, network, "aws_route.network_control-plane*", 0)
	requireContains(t, output.Stack("cluster").One("aws_eks_cluster.*").At("vpc_config", "subnet_ids", "1").Text(),
		`control_plane_subnet_ids["us-west-2b"]`)
}

func TestAnExistingVpcsFurtherSubnetsAreOnlyForWhoAsks(t *testing.T) {
	output := synth.Platform(t, `
name: demo
region: us-west-2
network:
  cidr: 10.0.0.0/16
  zones: [us-west-2a, us-west-2b]
  existing:
    vpcId: vpc-0123456789abcdef0
    privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}
    publicSubnets: {us-west-2a: subnet-0000001a}
    morePrivateSubnets: {us-west-2a: [subnet-0000002a]}
    controlPlaneSubnets: {us-west-2a: subnet-0000003a, us-west-2b: subnet-0000003b}
cluster:
  version: "1.35"
  logTypes: []
  allowFrom: {vpc: {cidrs: [10.0.0.0/16], securityGroupIds: [sg-00000001]}}
nodeGroups:
  plain: {instanceTypes: [m7i.large], min: 1}
  wide: {instanceTypes: [m7i.large], min: 1, subnetIds: [subnet-0000000a, subnet-0000002a]}
  edge: {instanceTypes: [m7i.large], min: 1, selfManaged: true, subnetIds: [subnet-0000001a]}
`)
	nodes, cluster := output.Stack("nodes"), output.Stack("cluster")
	nodes.Expect("aws_eks_node_group.managed_plain_*", map[string]string{"subnet_ids": `["subnet-0000000a","subnet-0000000b"]`})
	nodes.Expect("aws_eks_node_group.managed_wide_*", map[string]string{"subnet_ids": `["subnet-0000000a","subnet-0000002a"]`})
	nodes.Expect("aws_launch_template.self-managed_edge_*", map[string]string{"network_interfaces.0.associate_public_ip_address": "true"})
	cluster.Expect("aws_eks_cluster.*", map[string]string{
		"vpc_config.subnet_ids": `["subnet-0000003a","subnet-0000003b"]`, "enabled_cluster_log_types": "null",
	})
	requireCount(t, cluster, "*.eks_control-plane_*10-0-0-0-16_*", 1) // which is admitted by default too
	cluster.Expect("*.eks_control-plane_api-from-sg-00000001_*", map[string]string{
		"from_port": "443", "referenced_security_group_id": "sg-00000001",
	})
}

func TestASubnetTakesTheRangeThatItIsGiven(t *testing.T) {
	network := synth.Platform(t, strings.Replace(smallCluster, "]}", "], subnetCidrs: {private: {us-west-2a: 10.0.128.0/18}}}",
		1)).Stack("network")
	network.Expect("aws_subnet.network_private-us-west-2a_*", map[string]string{"cidr_block": "10.0.128.0/18"})
	network.Expect("aws_subnet.network_private-us-west-2b_*", map[string]string{"cidr_block": "10.0.32.0/19"})
}
