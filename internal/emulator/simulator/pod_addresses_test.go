package simulator

import (
	"strings"
	"testing"

	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	served "github.com/drydock/drydock/internal/emulator/gateway/eks"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

// dualStack has a subnet and a security group for nodes that work in both families, and two subnets for pods.
func dualStack() (*reach.VPC, *ekstypes.Cluster, reach.Host) {
	subnet := func(id, zone, cidr string) ec2types.Subnet {
		return ec2types.Subnet{SubnetId: &id, AvailabilityZone: &zone, CidrBlock: &cidr}
	}
	nodes := subnet("nodes", "a", "10.0.0.0/24")
	nodes.AssignIpv6AddressOnCreation = new(true)
	nodes.Ipv6CidrBlockAssociationSet = []ec2types.SubnetIpv6CidrBlockAssociation{{Ipv6CidrBlock: new("2001:db8::/64")}}
	out := ec2types.IpPermission{
		IpProtocol: new("-1"), IpRanges: []ec2types.IpRange{{CidrIp: new("0.0.0.0/0")}}, Ipv6Ranges: []ec2types.Ipv6Range{{CidrIpv6: new("::/0")}},
	}
	fromNodes := ec2types.IpPermission{IpProtocol: new("-1"), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: new("sg-nodes")}}}
	vpc := &reach.VPC{
		DNS:     true,
		Subnets: []ec2types.Subnet{nodes, subnet("pods-a", "a", "100.64.0.0/27"), subnet("pods-b", "b", "100.64.1.0/27")},
		Groups: []ec2types.SecurityGroup{
			{GroupId: new("sg-nodes"), IpPermissionsEgress: []ec2types.IpPermission{out}},
			{GroupId: new("sg-eks"), IpPermissions: []ec2types.IpPermission{fromNodes}, IpPermissionsEgress: []ec2types.IpPermission{out}},
		},
		Tables: []ec2types.RouteTable{{
			Associations: []ec2types.RouteTableAssociation{{Main: new(true)}},
			Routes: []ec2types.Route{
				{DestinationCidrBlock: new("0.0.0.0/0"), NatGatewayId: new("nat-1")},
				{DestinationIpv6CidrBlock: new("::/0"), EgressOnlyInternetGatewayId: new("eigw-1")},
			},
		}},
	}
	api := &ekstypes.VpcConfigResponse{SubnetIds: []string{"nodes"}, ClusterSecurityGroupId: new("sg-eks")}
	return vpc, &ekstypes.Cluster{ResourcesVpcConfig: api}, reach.Host{Subnet: "nodes", Groups: []string{"sg-nodes"}}
}

// requireVerdict takes an empty text for no error.
func requireVerdict(t *testing.T, name string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", name, err, want)
	}
}

func TestIPv6NeedsAddressesRulesAndARouteOfItsOwn(t *testing.T) {
	for want, breakIt := range map[string]func(*reach.VPC){
		"":                        func(*reach.VPC) {},
		"assigns no IPv6 address": func(v *reach.VPC) { v.Subnets[0].AssignIpv6AddressOnCreation = nil },
		"let nothing out to it":   func(v *reach.VPC) { v.Groups[0].IpPermissionsEgress[0].Ipv6Ranges = nil },
		"no route to ::/0":        func(v *reach.VPC) { v.Tables[0].Routes = v.Tables[0].Routes[:1] },
		"let nothing out to ::/0": func(v *reach.VPC) { v.Groups[0].IpPermissionsEgress[0].Ipv6Ranges[0].CidrIpv6 = new("2001:db8::/56") },
	} {
		vpc, cluster, host := dualStack()
		breakIt(vpc)
		err := checkIPv6Hosts(vpc, cluster, []reach.Host{host}, false)
		if err == nil {
			err = vpc.CheckIPv6WayOut(host)
		}
		requireVerdict(t, "IPv6", err, want)
	}
}

func TestEachNodeNeedsAnENIConfigWithRoom(t *testing.T) {
	for _, c := range []struct {
		subnets string
		nodes   int
		want    string
	}{
		{"a: {id: pods-a}", 2, ""},
		{"b: {id: pods-b}", 2, "no ENIConfig named a"},
		{"a: {id: pods-b}", 2, "no subnet of that zone"},
		{"a: {id: pods-a}", 3, "has 27 addresses"},
		{"a: {id: pods-a, securityGroups: [sg-eks]}", 2, "do not admit [sg-eks]"},
	} {
		var values cniValues
		text := "env: {ENI_CONFIG_LABEL_DEF: topology.kubernetes.io/zone}\neniConfig: {create: true, subnets: {" + c.subnets + "}}"
		if err := yaml.Unmarshal([]byte(text), &values); err != nil {
			t.Fatal(err)
		}
		vpc, cluster, host := dualStack()
		m := &machine{instanceType: "m5.large", hosts: []reach.Host{host}}
		requireVerdict(t, c.subnets, new(Simulator).checkPodSubnets(cluster, vpc, m, values, c.nodes), c.want)
	}
}

func TestWhatFargateLacks(t *testing.T) {
	with := func(c core.Container) core.PodSpec { return core.PodSpec{Containers: []core.Container{c}} }
	gpu := core.ResourceRequirements{Limits: core.ResourceList{"nvidia.com/gpu": resource.MustParse("1")}}
	var bound served.Association
	bound.Namespace, bound.ServiceAccount = "apps", "bound"
	for want, spec := range map[string]core.PodSpec{
		"":                       with(core.Container{Ports: []core.ContainerPort{{ContainerPort: 80}}}),
		"Pod Identity":           {ServiceAccountName: "bound"},
		"the host's network":     {HostNetwork: true},
		"a GPU":                  with(core.Container{Resources: gpu}),
		"a host port":            with(core.Container{Ports: []core.ContainerPort{{HostPort: 80}}}),
		"a privileged container": with(core.Container{SecurityContext: &core.SecurityContext{Privileged: new(true)}}),
	} {
		pod := core.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "apps"}, Spec: spec}
		if got := lackedByFargate(pod, []served.Association{bound}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFargateMustReachCorednsOnANode(t *testing.T) {
	vpc, _, node := dualStack()
	s, fargate := new(Simulator), reach.Host{Subnet: "nodes", Groups: []string{"sg-eks"}}
	s.interfaces.Store("node", node)
	dns := core.Pod{ObjectMeta: metav1.ObjectMeta{Labels: labelsOf("coredns", "coredns")}, Spec: core.PodSpec{NodeName: "node"}}
	client := core.Pod{Spec: core.PodSpec{DNSPolicy: core.DNSClusterFirst}}
	requireVerdict(t, "closed", s.checkNames(vpc, fargate, client, []core.Pod{dns}), "resolves no names")

	vpc.Groups[0].IpPermissions = []ec2types.IpPermission{
		{IpProtocol: new("-1"), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: new("sg-eks")}}},
	}
	requireVerdict(t, "open", s.checkNames(vpc, fargate, client, []core.Pod{dns}), "")
}
