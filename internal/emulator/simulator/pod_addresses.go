package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	astypes "github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/emulator/gateway/reach"
	"github.com/drydock/drydock/internal/emulator/unjudged"
)

// cniValues are those of the vpc-cni add-on that decide where pods get their addresses.
type cniValues struct {
	EnableWindowsIpam string
	Env               map[string]string
	ENIConfig         struct {
		Create  bool
		Subnets map[string]struct {
			ID             string
			SecurityGroups []string
		}
	}
}

func (v cniValues) customNetworking() bool {
	return strings.EqualFold(v.Env["AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"], "true")
}

// cniValues are empty for a cluster that lacks the add-on.
func (s *Simulator) cniValues(ctx context.Context) (values cniValues, _ error) {
	out, err := s.AWS.EKS.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: &s.Cluster, AddonName: new("vpc-cni")})
	if _, absent := errors.AsType[*ekstypes.ResourceNotFoundException](err); absent {
		return values, nil
	} else if err != nil {
		return values, err
	}
	err = yaml.Unmarshal([]byte(aws.ToString(out.Addon.ConfigurationValues)), &values)
	return values, err
}

// checkPodAddresses says why the pods of a group's nodes would get no address, or none from which they reach the API.
func (s *Simulator) checkPodAddresses(
	ctx context.Context, cluster *ekstypes.Cluster, vpc *reach.VPC, m *machine, group astypes.AutoScalingGroup, launch Launch,
) error {
	values, err := s.cniValues(ctx)
	switch {
	case err != nil:
		return err
	case m.windows && isIPv6(cluster):
		return errors.New("an IPv6 cluster takes no Windows nodes")
	case m.windows: // which runs no CNI, and joins whether or not its pods would work
		return nil
	case isIPv6(cluster):
		err = s.checkIPv6Nodes(ctx, cluster, vpc, m, launch)
	case values.customNetworking():
		err = s.checkPodSubnets(cluster, vpc, m, values, int(aws.ToInt32(group.DesiredCapacity)))
	}
	return errors.Join(s.checkCNI(ctx, cluster, m.role), err)
}

func (s *Simulator) checkPodSubnets(cluster *ekstypes.Cluster, vpc *reach.VPC, m *machine, values cniValues, nodes int) error {
	label := values.Env["ENI_CONFIG_LABEL_DEF"]
	for _, node := range m.hosts {
		home := vpc.Subnet(node.Subnet)
		names := map[string]*string{"topology.kubernetes.io/zone": home.AvailabilityZone, "topology.k8s.aws/zone-id": home.AvailabilityZoneId}
		if !values.ENIConfig.Create || names[label] == nil {
			s.Gateway.Unjudged.Add(unjudged.Network, "whether each node of %s finds its ENIConfig", s.Cluster)
			return nil
		}
		name := *names[label]
		config, exists := values.ENIConfig.Subnets[name]
		pods := reach.Host{Subnet: config.ID, Groups: node.Groups}
		if len(config.SecurityGroups) > 0 {
			pods.Groups = config.SecurityGroups
		}
		switch subnet := vpc.Subnet(config.ID); {
		case !exists:
			return fmt.Errorf("there is no ENIConfig named %s, so the nodes there stay NotReady", name)
		case aws.ToString(subnet.AvailabilityZone) != aws.ToString(home.AvailabilityZone):
			return fmt.Errorf("the ENIConfig %s names %s, which is no subnet of that zone in the cluster's VPC", name, config.ID)
		}
		share := (nodes + len(m.hosts) - 1) / len(m.hosts)
		if err := cmp.Or(checkRoom(vpc, pods.Subnet, m.instanceType, share, values), podsReachAPI(vpc, cluster, pods)); err != nil {
			return err
		}
	}
	return nil
}

// checkRoom knows that the CNI fills a whole interface for each node before any pod asks, unless it is given other targets.
func checkRoom(vpc *reach.VPC, subnet, instanceType string, nodes int, values cniValues) error {
	const reservedByAWS = 5
	facts, _ := instances.Lookup(instanceType)
	needed := nodes * facts.AddressesPerInterface
	if values.Env["WARM_IP_TARGET"]+values.Env["MINIMUM_IP_TARGET"] != "" {
		needed = 2 * nodes
	}
	prefix, err := netip.ParsePrefix(aws.ToString(vpc.Subnet(subnet).CidrBlock))
	if room := 1<<(32-prefix.Bits()) - reservedByAWS; err == nil && needed > room {
		return fmt.Errorf("the pods' subnet %s has %d addresses, and the first interfaces of %d nodes take %d", subnet, room, nodes, needed)
	}
	return err
}

// podsReachAPI goes to the control plane's interfaces, as the Service `kubernetes` does whichever endpoints are on.
func podsReachAPI(vpc *reach.VPC, cluster *ekstypes.Cluster, pods reach.Host) error {
	api := *cluster.ResourcesVpcConfig
	api.EndpointPrivateAccess = true
	if err := reachesAPI(vpc, &api, pods); err != nil {
		return fmt.Errorf("from the addresses of pods in %s, %w", pods.Subnet, err)
	}
	return nil
}
