package reach_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

func table(subnet string, route types.Route) types.RouteTable {
	route.DestinationCidrBlock = new("0.0.0.0/0")
	return types.RouteTable{RouteTableId: new("rtb-" + subnet), Associations: []types.RouteTableAssociation{{SubnetId: &subnet}}, Routes: []types.Route{route}}
}

func https(cidr string) []types.IpPermission {
	return []types.IpPermission{{IpProtocol: new("tcp"), FromPort: new(int32(443)), ToPort: new(int32(443)), IpRanges: []types.IpRange{{CidrIp: &cidr}}}}
}

// sample has a private subnet whose NAT gateway is in a public one, and an endpoint of EC2.
func sample() *reach.VPC {
	return &reach.VPC{
		DNS:     true,
		Subnets: []types.Subnet{{SubnetId: new("private"), CidrBlock: new("10.0.0.0/24")}, {SubnetId: new("public"), CidrBlock: new("10.0.1.0/24")}},
		Tables:  []types.RouteTable{table("private", types.Route{NatGatewayId: new("nat-1")}), table("public", types.Route{GatewayId: new("igw-1")})},
		NATs:    []types.NatGateway{{NatGatewayId: new("nat-1"), SubnetId: new("public"), NatGatewayAddresses: []types.NatGatewayAddress{{PublicIp: new("192.0.2.1")}}}},
		Groups:  []types.SecurityGroup{{GroupId: new("nodes"), IpPermissionsEgress: https("0.0.0.0/0")}, {GroupId: new("endpoints"), IpPermissions: https("10.0.0.0/16")}},
		Endpoints: []types.VpcEndpoint{{
			ServiceName: new("com.amazonaws.us-west-2.ec2"), PrivateDnsEnabled: new(true), SubnetIds: []string{"public"},
			Groups: []types.SecurityGroupIdentifier{{GroupId: new("endpoints")}},
		}},
	}
}

var node = reach.Host{Subnet: "private", Groups: []string{"nodes"}}

func TestWayOut(t *testing.T) {
	if source, err := sample().WayOut(node); err != nil || source.String() != "192.0.2.1/32" {
		t.Errorf("the way out is from %s (%v)", source, err)
	}
	for want, change := range map[string]func(*reach.VPC){
		"no route to 0.0.0.0/0":           func(v *reach.VPC) { v.Tables = v.Tables[1:] },
		"no route to an internet gateway": func(v *reach.VPC) { v.Tables = v.Tables[:1] },
		"which is gone":                   func(v *reach.VPC) { v.NATs[0].State = types.NatGatewayStateDeleted },
		"let nothing out":                 func(v *reach.VPC) { v.Groups[0].IpPermissionsEgress = https("10.0.0.0/8") },
		"gives no public address":         func(v *reach.VPC) { v.Tables[0].Routes = v.Tables[1].Routes },
	} {
		vpc := sample()
		change(vpc)
		if _, err := vpc.WayOut(node); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v; want %q", err, want)
		}
	}
}

func TestHasEndpoint(t *testing.T) {
	if vpc := sample(); !vpc.HasEndpoint(node, "ec2") || vpc.HasEndpoint(node, "ecr.api") {
		t.Error("the sample should have an endpoint of EC2 alone")
	}
	for name, change := range map[string]func(*reach.VPC){
		"the VPC has no DNS":          func(v *reach.VPC) { v.DNS = false },
		"it has no private name":      func(v *reach.VPC) { v.Endpoints[0].PrivateDnsEnabled = nil },
		"it admits half of the nodes": func(v *reach.VPC) { v.Groups[1].IpPermissions = https("10.0.0.0/25") },
		"it admits another port":      func(v *reach.VPC) { v.Groups[1].IpPermissions[0].ToPort = new(int32(80)) },
	} {
		vpc := sample()
		if change(vpc); vpc.HasEndpoint(node, "ec2") {
			t.Errorf("the endpoint is reached although %s", name)
		}
	}
}
