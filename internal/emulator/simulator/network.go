package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/emulator/gateway"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
)

// hosts returns one instance for each subnet.
func (l Launch) hosts(subnets []string, cluster *ekstypes.Cluster) []reach.Host {
	host := reach.Host{Groups: gateway.SecurityGroupsOf(&l.Template)}
	if len(host.Groups) == 0 && l.Managed != nil {
		host.Groups = []string{aws.ToString(cluster.ResourcesVpcConfig.ClusterSecurityGroupId)}
	}
	for _, card := range l.Template.NetworkInterfaces {
		host.PublicAddress = cmp.Or(host.PublicAddress, card.AssociatePublicIpAddress)
	}
	return inEach(subnets, host)
}

func inEach(subnets []string, host reach.Host) (hosts []reach.Host) {
	for _, host.Subnet = range subnets {
		hosts = append(hosts, host)
	}
	return hosts
}

// checkNetwork says what a host would not reach.
func checkNetwork(vpc *reach.VPC, cluster *ekstypes.Cluster, hosts []reach.Host, services []string) error {
	for _, host := range hosts {
		if vpc.Subnet(host.Subnet).SubnetId == nil {
			return fmt.Errorf("%s is not in the cluster's VPC", host.Subnet)
		}
		if err := errors.Join(reachesAPI(vpc, cluster.ResourcesVpcConfig, host), reachesServices(vpc, host, services)); err != nil {
			return fmt.Errorf("in %s, %w", host.Subnet, err)
		}
	}
	return nil
}

func reachesAPI(vpc *reach.VPC, api *ekstypes.VpcConfigResponse, host reach.Host) error {
	if !api.EndpointPrivateAccess {
		source, err := vpc.WayOut(host)
		if err != nil {
			return fmt.Errorf("a node cannot reach the API, whose only endpoint is public: %w", err)
		}
		if source.IsValid() && !slices.ContainsFunc(api.PublicAccessCidrs, func(cidr string) bool { return reach.Covers(cidr, source) }) {
			return fmt.Errorf("a node cannot reach the API: it has no private endpoint, and the public one admits only %v", api.PublicAccessCidrs)
		}
		return nil
	}
	if !vpc.DNS {
		return errors.New("the name of the API's private endpoint does not resolve: the VPC needs DNS support and host names")
	}
	node := vpc.End(host.Subnet, host.Groups)
	for _, subnet := range api.SubnetIds {
		plane := controlPlaneIn(vpc, api, subnet)
		switch {
		case !node.Sends(plane, 443):
			return fmt.Errorf("a node cannot reach the API: its security groups %v let nothing out to it on port 443", host.Groups)
		case !plane.Admits(node, 443):
			return fmt.Errorf("a node cannot reach the API: the control plane's security groups %v do not admit %v on port 443", plane.IDs(), host.Groups)
		}
	}
	return nil
}

func controlPlaneIn(vpc *reach.VPC, api *ekstypes.VpcConfigResponse, subnet string) reach.End {
	return vpc.End(subnet, append(slices.Clone(api.SecurityGroupIds), aws.ToString(api.ClusterSecurityGroupId)))
}

// What a host must reach. A node of yours also asks EC2 for its name, and its CNI for addresses.
var (
	registry       = []string{"ecr.api", "ecr.dkr", "s3"}
	registryAndEC2 = append([]string{"ec2"}, registry...)
)

func reachesServices(vpc *reach.VPC, host reach.Host, services []string) error {
	_, err := vpc.WayOut(host)
	if err == nil {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(services), func(service string) bool { return vpc.HasEndpoint(host, service) })
	if len(missing) > 0 {
		return fmt.Errorf("a node cannot reach %s: %w, and no VPC endpoint serves it", strings.Join(missing, ", "), err)
	}
	return nil
}

func checkEFA(vpc *reach.VPC, hosts []reach.Host, instanceTypes []string) error {
	for _, name := range instanceTypes {
		if facts, known := instances.Lookup(name); known && facts.EFAInterfaces == 0 {
			return fmt.Errorf("the instance type %s has no EFA", name)
		}
	}
	zone := func(host reach.Host) string { return aws.ToString(vpc.Subnet(host.Subnet).AvailabilityZone) }
	for _, host := range hosts {
		if zone(host) != zone(hosts[0]) {
			return fmt.Errorf("EFA traffic cannot cross zones, and the group is in %s and %s", zone(hosts[0]), zone(host))
		}
		if !vpc.End(host.Subnet, host.Groups).OpenToItself() {
			return fmt.Errorf("EFA health checks did not run successfully: none of the security groups %v allows all traffic both to and from itself", host.Groups)
		}
	}
	return nil
}
