package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestWaysOut(t *testing.T) {
	withNat := func(nat string) synth.Stack {
		return variant(t, "01-eks", "", "network:\n", "network:\n  nat: "+nat+"\n").Stack("network")
	}
	for _, c := range []struct {
		network                     synth.Stack
		gateways, routes, endpoints int
	}{
		{withNat("single"), 1, 3, 1},
		{withNat("perZone"), 3, 3, 1},
		{withNat("none"), 0, 0, 11},
		{synth.Example(t, "02-self-managed").Stack("network"), 0, 0, 1}, // its nodes are public
	} {
		requireCount(t, c.network, "aws_nat_gateway.*", c.gateways)
		requireCount(t, c.network, "aws_route.network_private-*", c.routes)
		requireCount(t, c.network, "aws_vpc_endpoint.*", c.endpoints)
	}
	perZone := withNat("perZone")
	perZone.RequireOrder("aws_nat_gateway.*us-west-2c*", "aws_route.network_private-us-west-2c*")
	perZone.RequireOrder("aws_route.network_public-*", "aws_nat_gateway.*")
	sealed := withNat("none")
	for _, service := range []string{"ec2", "ecrapi", "ecrdkr", "eks-auth", "sts"} {
		sealed.Expect("aws_vpc_endpoint.network_endpoint-"+service+"_*", map[string]string{"private_dns_enabled": "true"})
	}
}

func TestSubnetsCarryTheLoadBalancerTags(t *testing.T) {
	network := synth.Example(t, "01-eks").Stack("network")
	network.Expect("aws_vpc.*", map[string]string{"enable_dns_support": "true", "enable_dns_hostnames": "true"})
	requireContains(t, network.One("aws_subnet.*public-us-west-2b*").JSON(),
		`"cidr_block":"10.0.228.0/22"`, `"kubernetes.io/role/elb":"1"`, `"kubernetes.io/cluster/demo":"shared"`, `"map_public_ip_on_launch":false`)
	requireContains(t, network.One("aws_subnet.*private-us-west-2b*").JSON(),
		`"cidr_block":"10.0.32.0/19"`, `"kubernetes.io/role/internal-elb":"1"`, `"map_public_ip_on_launch":false`)
}

func TestAppendingAZoneKeepsSubnetsAndControlPlane(t *testing.T) {
	before, after := synth.Example(t, "01-eks"), variant(t, "01-eks", "", "us-west-2c]", "us-west-2c, us-west-2d]")
	requireCount(t, after.Stack("network"), "aws_subnet.*", 8)
	for _, block := range before.Stack("network").All("aws_*") {
		if now := after.Stack("network").One(block.Address); now.JSON() != block.JSON() && !strings.HasPrefix(block.Address, "aws_vpc_endpoint.") {
			t.Errorf("%s changed to %s", block.Address, now.JSON())
		}
	}
	if before.Stack("cluster").JSON() != after.Stack("cluster").JSON() {
		t.Error("the cluster stack changed")
	}
}

func TestOutputsDoNotDependOnConsumers(t *testing.T) {
	full := synth.Example(t, "06-private")
	text, _, _ := strings.Cut(synth.ExampleText(t, "06-private"), "nodeGroups:")
	bare := synth.Platform(t, text)
	for _, name := range []string{"network", "cluster"} {
		outputs := full.Stack(name).At("output")
		if outputs.JSON() != bare.Stack(name).At("output").JSON() || strings.Contains(outputs.JSON(), "cross-stack") {
			t.Errorf("the outputs of %s follow its consumers", name)
		}
	}
}

func TestEfaNodes(t *testing.T) {
	cluster := synth.Example(t, "06-private").Stack("cluster")
	self := "${" + cluster.One("aws_security_group.eks_efa_*").Address + ".id}"
	for _, direction := range []string{"ingress", "egress"} {
		cluster.Expect("aws_vpc_security_group_"+direction+"_rule.eks_efa_*", map[string]string{"ip_protocol": "-1", "referenced_security_group_id": self})
	}
	for instanceType, want := range map[string]struct {
		first       string
		secondaries int
	}{"g6e.12xlarge": {"efa", 0}, "p5.48xlarge": {"efa", 31}, "p6-b300.48xlarge": {"null", 16}} {
		nodes := variant(t, "06-private", "", "g6e.12xlarge", instanceType).Stack("nodes")
		nodes.Expect("aws_placement_group.*", map[string]string{"strategy": "cluster"})
		nodes.RequireOrder("aws_placement_group.*", "aws_launch_template.self-managed_gpu_*")
		interfaces := nodes.One("aws_launch_template.self-managed_gpu_*").At("network_interfaces")
		if interfaces.At("0", "interface_type").Text() != want.first || strings.Count(interfaces.JSON(), "efa-only") != want.secondaries ||
			strings.Count(interfaces.JSON(), "efa_security_group_id") != want.secondaries+1 {
			t.Errorf("%s: got %s", instanceType, interfaces.JSON())
		}
	}
}

func TestPublicSubnetsGiveAddressesOnlyIfNodesAreInThem(t *testing.T) {
	network := synth.Example(t, "02-self-managed").Stack("network")
	network.Expect("aws_subnet.*public-ap-northeast-1a*", map[string]string{"map_public_ip_on_launch": "true"})
	network.Expect("aws_subnet.*private-ap-northeast-1a*", map[string]string{"map_public_ip_on_launch": "false"})
}

func TestAnEndpointGoesOnlyWhereItIsOffered(t *testing.T) {
	network := synth.Example(t, "06-private").Stack("network")
	subnet := network.One("aws_subnet.network_private-euc1-az2_*").Address
	requireContains(t, network.One("aws_vpc_endpoint.network_endpoint-sts_*").At("subnet_ids").Text(),
		"${matchkeys([", subnet+".id], [", subnet+".availability_zone], "+network.One("data.aws_vpc_endpoint_service.network_service-sts_*").Address+".availability_zones)}")
}

func TestAnEndpointIsFoundByItsIrregularName(t *testing.T) {
	network := synth.Platform(t, "name: demo\nregion: us-east-1\nnetwork: {zones: [us-east-1a, us-east-1b], endpoints: [iam, studio]}\ncluster: {version: \"1.35\"}").Stack("network")
	requireContains(t, network.One("data.aws_vpc_endpoint_service.network_service-iam_*").JSON(), `"com.amazonaws.iam"`)
	requireContains(t, network.One("data.aws_vpc_endpoint_service.network_service-studio_*").JSON(), `"aws.sagemaker.us-east-1.studio"`)
}
