package constructs

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/input/check"
)

func (v Vpc) checkPodSubnets(faults *fault.List) {
	if len(v.PodSubnets) == 0 && v.PodCidr == "" {
		return
	}
	check.Required(faults, fault.At("Vpc", "PodCidr"), v.PodCidr, "give the range that holds PodSubnets")
	check.Cidr(faults, fault.At("Vpc", "PodCidr"), v.PodCidr)
	for _, zone := range v.Zones { // a node in a zone that has none never turns ready
		subnetID.Require(faults, fault.At("Vpc", "PodSubnets", zone), v.PodSubnets[zone])
	}
	if v.IPv6 {
		faults.Add(fault.At("Vpc", "PodSubnets"), "", "cannot be used by an IPv6 cluster", "remove them, or IPv6")
	}
}

// checkPodNetwork reports a range of Services that does not go with the addresses of pods.
func (o EksClusterOptions) checkPodNetwork(faults *fault.List, vpc Vpc) {
	services, servicesErr := netip.ParsePrefix(o.ServiceCidr)
	pods, podsErr := netip.ParsePrefix(vpc.PodCidr)
	switch path := fault.At("serviceCidr"); {
	case vpc.IPv6 && o.ServiceCidr != "":
		faults.Add(path, o.ServiceCidr, "cannot be chosen for an IPv6 cluster, whose range EKS picks", "remove it")
	case servicesErr == nil && podsErr == nil && services.Overlaps(pods):
		faults.Add(path, o.ServiceCidr, "overlaps the pods' "+vpc.PodCidr, "choose a range outside it, or leave it out")
	}
}

// cniNetworkValues tell the VPC CNI where pods get their addresses. EKS itself tells it of IPv6.
func (c clusterBuilder) cniNetworkValues() Values {
	values := Values{}
	if c.Windows {
		values["enableWindowsIpam"] = "true"
	}
	if c.Vpc.PodCidr == "" {
		return values
	}
	// An ENIConfig that names no security group gives pods those of their node, as they have without one.
	subnets := Values{}
	for _, zone := range c.Vpc.Zones {
		subnets[zone] = Values{"id": c.Vpc.PodSubnets[zone]}
	}
	label := "topology.kubernetes.io/zone"
	if slices.ContainsFunc(c.Vpc.Zones, check.IsZoneID) {
		label = "topology.k8s.aws/zone-id"
	}
	return values.with(Values{
		"env":       Values{"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "true", "ENI_CONFIG_LABEL_DEF": label},
		"eniConfig": Values{"create": true, "region": c.Region, "subnets": subnets},
	})
}

// podLimit returns what the kubelet must be told, or 0 where the image or EKS knows.
func (g nodeBuilder) podLimit(bootsItself bool) int {
	switch prefixes := g.Cluster.PrefixDelegation || g.Cluster.IPv6; {
	case g.OS == Windows:
		return 0
	case g.Cluster.PodCidr != "":
		// Managed groups are told too. That replaces their nodes, as it must: a running one keeps its pods in the old subnet.
		return g.podsInPodSubnets(prefixes)
	case prefixes && bootsItself:
		return g.podsWithPrefixes() // only EKS works this out by itself
	default:
		return 0
	}
}

// podsInPodSubnets returns a limit that all of the group's types can address without their first interface, or 0 if one is not known.
func (o NodeGroupOptions) podsInPodSubnets(prefixes bool) int {
	const hostNetworkPods, addressesInPrefix, advised, mostAdvised = 2, 16, 110, 250
	limit := mostAdvised
	for _, name := range o.InstanceTypes {
		facts, _ := o.factsOf(name)
		if facts.MaxPods == 0 {
			return 0
		}
		slots := facts.MaxPods - hostNetworkPods
		if row, listed := instances.Lookup(name); listed && row.MaxPods == facts.MaxPods {
			slots -= row.AddressesPerInterface - 1
		} else {
			slots /= 2 // every type has at least two interfaces
		}
		if prefixes && !xenFamily.MatchString(name) {
			slots = min(slots*addressesInPrefix, max(slots, advised-hostNetworkPods))
		}
		limit = min(limit, slots+hostNetworkPods)
	}
	return limit
}

// checkFamily reports the instance types that cannot be given IPv6 prefixes.
func (o NodeGroupOptions) checkFamily(faults *fault.List, vpc Vpc) {
	for i, name := range o.InstanceTypes {
		if vpc.IPv6 && xenFamily.MatchString(name) && !strings.HasSuffix(name, ".metal") {
			faults.Add(fault.At("instanceTypes", fault.Index(i)), name, "is older than Nitro, which an IPv6 cluster needs",
				"choose a newer type, such as m7i.large")
		}
	}
}

// serviceCidrAttribute is where an aws_eks_cluster in the VPC has the range of its Services.
func (v Vpc) serviceCidrAttribute() *string {
	return new("kubernetes_network_config[0].service_" + v.ipFamily() + "_cidr")
}

func (v Vpc) ipFamily() string {
	if v.IPv6 {
		return "ipv6"
	}
	return "ipv4"
}

// isIPv6Range is for the public endpoint of an IPv6 cluster, which has both families.
func isIPv6Range(cidr string) bool {
	prefix, err := netip.ParsePrefix(cidr)
	return err == nil && prefix.Addr().Is6() && prefix == prefix.Masked()
}
