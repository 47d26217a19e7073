package simulator

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

func isIPv6(cluster *ekstypes.Cluster) bool {
	return cluster.KubernetesNetworkConfig != nil && cluster.KubernetesNetworkConfig.IpFamily == ekstypes.IpFamilyIpv6
}

func (s *Simulator) checkIPv6Nodes(ctx context.Context, cluster *ekstypes.Cluster, vpc *reach.VPC, m *machine, launch Launch) error {
	if m.dnsAddress != "" && !strings.Contains(m.dnsAddress, ":") {
		return fmt.Errorf("its cluster-dns-ip is %s, so its nodes would join an IPv6 cluster with IPv4 addresses", m.dnsAddress)
	}
	for _, name := range launch.InstanceTypes {
		if _, known := instances.Lookup(name); !known {
			continue
		}
		in := &ec2.DescribeInstanceTypesInput{InstanceTypes: []ec2types.InstanceType{ec2types.InstanceType(name)}}
		out, err := s.AWS.EC2.DescribeInstanceTypes(ctx, in)
		if err != nil {
			return err
		}
		if len(out.InstanceTypes) > 0 && out.InstanceTypes[0].Hypervisor == ec2types.InstanceTypeHypervisorXen {
			return fmt.Errorf("the instance type %s is not built on Nitro, and takes no IPv6 prefix", name)
		}
	}
	asksItself := slices.ContainsFunc(launch.Template.NetworkInterfaces,
		func(card ec2types.LaunchTemplateInstanceNetworkInterfaceSpecification) bool {
			return aws.ToInt32(card.Ipv6AddressCount) > 0
		})
	return checkIPv6Hosts(vpc, cluster, m.hosts, asksItself)
}

func checkIPv6Hosts(vpc *reach.VPC, cluster *ekstypes.Cluster, hosts []reach.Host, askForAddress bool) error {
	for _, host := range hosts {
		subnet := vpc.Subnet(host.Subnet)
		if !reach.IPv6Range(subnet).IsValid() || !aws.ToBool(subnet.AssignIpv6AddressOnCreation) && !askForAddress {
			return fmt.Errorf("%s assigns no IPv6 address, and the cluster is of that family", host.Subnet)
		}
		if err := podsReachAPI(vpc.OverIPv6(), cluster, host); err != nil {
			return fmt.Errorf("over IPv6 and %w", err)
		}
	}
	return nil
}

// checkIPv6WaysOut is left to the judge, since nodes join and pull their images over IPv4.
func (s *Simulator) checkIPv6WaysOut(cluster *ekstypes.Cluster, vpc *reach.VPC, profiles []*ekstypes.FargateProfile) error {
	if !isIPv6(cluster) {
		return nil
	}
	hosts := s.nodeHosts(vpc)
	for _, profile := range profiles {
		hosts = append(hosts, inClusterGroup(cluster, profile.Subnets)...)
	}
	for _, host := range hosts {
		if err := vpc.CheckIPv6WayOut(host); err != nil {
			return fmt.Errorf("pods in %s reach the internet by IPv4 alone: %w", host.Subnet, err)
		}
	}
	return nil
}

// nodeHosts lists where the groups have launched, less those whose security groups have gone since.
func (s *Simulator) nodeHosts(vpc *reach.VPC) (hosts []reach.Host) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.machines)) {
		hosts = append(hosts, s.machines[name].hosts...)
	}
	return slices.DeleteFunc(hosts, func(h reach.Host) bool { return len(vpc.End(h.Subnet, h.Groups).Groups) < len(h.Groups) })
}
