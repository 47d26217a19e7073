package stacks

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

var (
	vpcIDOutput               = output{"vpc_id", "The VPC's id"}
	vpcCidrOutput             = output{"vpc_cidr", "The VPC's range"}
	publicSubnetsOutput       = output{"public_subnet_ids", "Public subnets by zone"}
	privateSubnetsOutput      = output{"private_subnet_ids", "Private subnets by zone"}
	controlPlaneSubnetsOutput = output{"control_plane_subnet_ids", "The control plane's subnets by zone"}
	podSubnetsOutput          = output{"pod_subnet_ids", "The pods' subnets by zone"}
	vpcIPv6CidrOutput         = output{"vpc_ipv6_cidr", "The VPC's IPv6 range"}
	routeTablesOutput         = output{"private_route_table_ids", "The private subnets' route tables by zone"}
)

func fillNetwork(s *stack) error {
	options := s.options.Network.NetworkOptions
	options.Endpoints = slices.Compact(slices.Sorted(slices.Values(slices.Concat(options.Endpoints, s.Endpoints()))))
	network, err := constructs.NewNetwork(s.scope, "network", constructs.NetworkProps{
		NetworkOptions:       options,
		Name:                 s.Name,
		Region:               s.Region,
		ClusterName:          s.Name,
		WithoutNodeEndpoints: !s.HasPrivateNodes(),
		PublicNodes:          s.HasPublicNodes(),
	})
	if err != nil {
		return err
	}
	publish(s, vpcIDOutput, network.Vpc.ID)
	publish(s, vpcCidrOutput, network.Vpc.Cidr)
	publish(s, publicSubnetsOutput, network.Vpc.PublicSubnets)
	publish(s, privateSubnetsOutput, network.Vpc.PrivateSubnets)
	publish(s, routeTablesOutput, network.PrivateRouteTables)
	if options.PodCidr != "" {
		publish(s, podSubnetsOutput, network.Vpc.PodSubnets)
	}
	if options.IPv6 {
		publish(s, vpcIPv6CidrOutput, network.Vpc.IPv6Cidr)
	}
	if options.ControlPlaneSubnets {
		publish(s, controlPlaneSubnetsOutput, network.Vpc.ControlPlaneSubnets)
	}
	return nil
}

// readVpc returns the network for a later stack, whether it is ours or the user's.
func (s *stack) readVpc() constructs.Vpc {
	vpc := s.Vpc
	s.follow(stackgraph.Network) // an imported one has no outputs
	if s.Stack(stackgraph.Network).Builds {
		state := s.remoteState(stackgraph.Network)
		vpc.ID = vpcIDOutput.from(state)
		vpc.PublicSubnets = publicSubnetsOutput.entriesFrom(state, vpc.Zones)
		vpc.PrivateSubnets = privateSubnetsOutput.entriesFrom(state, vpc.Zones)
		if vpc.PodCidr != "" {
			vpc.PodSubnets = podSubnetsOutput.entriesFrom(state, vpc.Zones)
		}
		if vpc.IPv6 {
			vpc.IPv6Cidr = vpcIPv6CidrOutput.from(state)
		}
		if len(vpc.ControlPlaneSubnets) > 0 {
			vpc.ControlPlaneSubnets = controlPlaneSubnetsOutput.entriesFrom(state, vpc.Zones)
		}
	}
	return vpc
}
