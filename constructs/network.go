package constructs

import (
	"net/netip"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/subnetplan"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/defaultsecuritygroup"
	"github.com/drydock/drydock/internal/providers/aws/eip"
	"github.com/drydock/drydock/internal/providers/aws/internetgateway"
	"github.com/drydock/drydock/internal/providers/aws/natgateway"
	"github.com/drydock/drydock/internal/providers/aws/route"
	"github.com/drydock/drydock/internal/providers/aws/routetable"
	"github.com/drydock/drydock/internal/providers/aws/routetableassociation"
	"github.com/drydock/drydock/internal/providers/aws/subnet"
	"github.com/drydock/drydock/internal/providers/aws/vpc"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const anywhere = "0.0.0.0/0"

// NetworkProps configure a Network.
type NetworkProps struct {
	NetworkOptions
	// Name is the prefix of the resources' Name tags. Required.
	Name string
	// Region is the provider's region. Required.
	Region string
	// ClusterName is the EKS cluster whose load balancers use the subnets. Default: any.
	ClusterName string
	// WithoutNodeEndpoints leaves out the interface endpoints that a network
	// with no NAT otherwise gets. Set it if no node is in a private subnet.
	WithoutNodeEndpoints bool
	// PublicNodes has the public subnets give every new instance a public address,
	// which EKS demands of those that hold a managed group. Default: false.
	PublicNodes bool

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// Network is a VPC with a public and a private subnet in each zone.
type Network struct {
	Construct cdk.Construct
	// FlowLogsRole is the aws_iam_role that writes the flow logs, or nil if there are none.
	FlowLogsRole cdktf.TerraformResource
	// Vpc is for other constructs. Whatever uses one of its subnets waits for
	// that subnet's routes and endpoints.
	Vpc Vpc
	// PrivateRouteTables maps zones to route table ids, for routes of your own.
	PrivateRouteTables map[string]string
	// Resource is the aws_vpc.
	Resource cdktf.TerraformResource
}

// NewNetwork creates a VPC with its subnets, gateways and endpoints.
func NewNetwork(scope cdk.Construct, id string, props NetworkProps) (*Network, error) {
	faults := props.Validate(props.Region)
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	check.Region.Require(&faults, fault.At("Region"), props.Region)
	check.Name.Check(&faults, fault.At("ClusterName"), props.ClusterName)
	props.NetworkOptions = props.WithDefaults()

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Network {
		resource := vpc.NewVpc(s.scope, new("vpc"), &vpc.VpcConfig{
			Provider: s.provider, DependsOn: s.after(),
			CidrBlock:          &props.Cidr,
			EnableDnsSupport:   true,
			EnableDnsHostnames: true,
			Tags:               tftext.Map(nameTag(props.Name)),
		})
		if props.IPv6 {
			resource.SetAssignGeneratedIpv6CidrBlock(true)
		}
		n := networkBuilder{resourceScope: s, NetworkProps: props, vpcID: resource.Id(), ipv6Cidr: resource.Ipv6CidrBlock()}
		// Adopting the default group with no rules closes it.
		defaultsecuritygroup.NewDefaultSecurityGroup(s.scope, new("default-security-group"), &defaultsecuritygroup.DefaultSecurityGroupConfig{
			Provider: s.provider, VpcId: n.vpcID, Tags: tftext.Map(nameTag(props.Name + "-default")),
		})
		n.flowLogs()

		network := &Network{Construct: s.scope, Resource: resource, Vpc: Vpc{ID: *n.vpcID, Cidr: props.Cidr, Zones: slices.Clone(props.Zones)}}
		network.FlowLogsRole = s.createdRole("flow-logs")
		network.Vpc.PublicSubnets = n.publicSide()
		network.Vpc.PrivateSubnets, network.Vpc.PodSubnets, network.PrivateRouteTables = n.privateSide(network.Vpc.PublicSubnets)
		network.Vpc.ControlPlaneSubnets = n.controlPlaneSide()
		network.Vpc.PodCidr, network.Vpc.IPv6 = props.PodCidr, props.IPv6
		if props.IPv6 {
			network.Vpc.IPv6Cidr = *n.ipv6Cidr
		}
		return network
	})
}

type networkBuilder struct {
	resourceScope
	NetworkProps
	vpcID, ipv6Cidr *string
}

// publicSide returns the public subnets by zone.
func (n networkBuilder) publicSide() map[string]string {
	gateway := internetgateway.NewInternetGateway(n.scope, new("internet-gateway"), &internetgateway.InternetGatewayConfig{
		Provider: n.provider, VpcId: n.vpcID, Tags: tftext.Map(nameTag(n.Name)),
	})
	table := n.routeTable("public")
	wayOut := route.NewRoute(n.scope, new("public-route"), &route.RouteConfig{
		Provider: n.provider, RouteTableId: table, DestinationCidrBlock: new(anywhere), GatewayId: gateway.Id(),
	})
	waysOut := append(n.publicIPv6Route(table, gateway.Id()), wayOut)
	subnets := map[string]string{}
	for _, zone := range n.Zones {
		subnets[zone] = n.associate("public-"+zone, n.subnet(PublicSubnets, zone).Id(), table, waysOut...)
	}
	return subnets
}

// privateSide returns the private subnets, those of pods, and the route tables that they share, by zone. Each
// zone has its own table, so that a change of Nat only changes routes.
func (n networkBuilder) privateSide(publicSubnets map[string]string) (subnets, podSubnets, tables map[string]string) {
	subnets, tables = map[string]string{}, map[string]string{}
	var bareSubnets []subnet.Subnet
	var tableIDs []*string
	for _, zone := range n.Zones {
		bareSubnets = append(bareSubnets, n.subnet(PrivateSubnets, zone))
		tableIDs = append(tableIDs, n.routeTable("private-"+zone))
	}
	endpoints := n.endpoints(bareSubnets, tableIDs)
	egressOnlyGatewayID := n.egressOnlyGateway()
	podSubnets = n.podSubnets()

	var gatewayID *string
	for i, zone := range n.Zones {
		if n.Nat == NatPerZone || n.Nat == NatSingle && i == 0 {
			gatewayID = n.natGateway(zone, publicSubnets[zone])
		}
		waysOut := slices.Concat(endpoints, n.privateIPv6Route(zone, tableIDs[i], egressOnlyGatewayID))
		if gatewayID != nil {
			waysOut = append(waysOut, route.NewRoute(n.scope, new("private-"+zone+"-route"), &route.RouteConfig{
				Provider: n.provider, RouteTableId: tableIDs[i], DestinationCidrBlock: new(anywhere), NatGatewayId: gatewayID,
			}))
		}
		subnets[zone] = n.associate("private-"+zone, bareSubnets[i].Id(), tableIDs[i], waysOut...)
		tables[zone] = *tableIDs[i]
		if id, has := podSubnets[zone]; has {
			podSubnets[zone] = n.associate("pods-"+zone, &id, tableIDs[i], waysOut...)
		}
	}
	return subnets, podSubnets, tables
}

// controlPlaneSide returns the control plane's subnets by zone. Their table has only the route within the VPC.
func (n networkBuilder) controlPlaneSide() map[string]string {
	if !n.ControlPlaneSubnets {
		return nil
	}
	table, subnets := n.routeTable("control-plane"), map[string]string{}
	for _, zone := range n.Zones {
		subnets[zone] = n.associate("control-plane-"+zone, n.subnet(ControlPlaneSubnets, zone).Id(), table)
	}
	return subnets
}

// subnetLayouts give each kind of subnet its name, its range, and the tag by which load balancers find it.
var subnetLayouts = map[SubnetKind]struct {
	name    string
	layOut  func(netip.Prefix, int) netip.Prefix
	roleTag string
}{
	PrivateSubnets:      {"private", subnetplan.Private, "kubernetes.io/role/internal-elb"},
	PublicSubnets:       {"public", subnetplan.Public, "kubernetes.io/role/elb"},
	ControlPlaneSubnets: {"control-plane", subnetplan.ControlPlane, ""},
}

func (n networkBuilder) subnet(kind SubnetKind, zone string) subnet.Subnet {
	layout := subnetLayouts[kind]
	id := layout.name + "-" + zone
	tags := nameTag(n.Name + "-" + id)
	if layout.roleTag != "" {
		tags[layout.roleTag] = "1"
	}
	if layout.roleTag != "" && n.ClusterName != "" {
		tags[clusterTag(n.ClusterName)] = "shared"
	}
	config := &subnet.SubnetConfig{
		Provider:            n.provider,
		VpcId:               n.vpcID,
		CidrBlock:           new(n.subnetRange(kind, zone).String()),
		MapPublicIpOnLaunch: kind == PublicSubnets && n.PublicNodes,
		Tags:                tftext.Map(tags),
	}
	if n.IPv6 {
		config.Ipv6CidrBlock, config.AssignIpv6AddressOnCreation = n.ipv6Range(kind, zone), true
	}
	return n.subnetIn(zone, id, config)
}

func (n networkBuilder) subnetIn(zone, id string, config *subnet.SubnetConfig) subnet.Subnet {
	if check.IsZoneID(zone) {
		config.AvailabilityZoneId = &zone
	} else {
		config.AvailabilityZone = &zone
	}
	return subnet.NewSubnet(n.scope, &id, config)
}

func (n networkBuilder) routeTable(name string) *string {
	return routetable.NewRouteTable(n.scope, new(name+"-routes"), &routetable.RouteTableConfig{
		Provider: n.provider, VpcId: n.vpcID, Tags: tftext.Map(nameTag(n.Name + "-" + name)),
	}).Id()
}

// associate returns the subnet's id as a value that waits for its ways out.
func (n networkBuilder) associate(name string, subnetID, tableID *string, waysOut ...dependable) string {
	return *routetableassociation.NewRouteTableAssociation(n.scope, new(name+"-association"), &routetableassociation.RouteTableAssociationConfig{
		Provider: n.provider, DependsOn: n.after(waysOut...), SubnetId: subnetID, RouteTableId: tableID,
	}).SubnetId()
}

func (n networkBuilder) natGateway(zone, publicSubnetID string) *string {
	tags := tftext.Map(nameTag(n.Name + "-" + zone))
	address := eip.NewEip(n.scope, new("nat-"+zone+"-address"), &eip.EipConfig{
		Provider: n.provider, DependsOn: n.after(), Domain: new("vpc"), Tags: tags,
	})
	return natgateway.NewNatGateway(n.scope, new("nat-"+zone), &natgateway.NatGatewayConfig{
		Provider: n.provider, AllocationId: address.AllocationId(), SubnetId: &publicSubnetID, Tags: tags,
	}).Id()
}
