package preflight

import (
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var ipv6Rules = []Rule{
	{
		ID: "ipv6-cluster", Summary: "An IPv6 cluster has a subnet, a node or a setting that is for IPv4 alone.",
		check: checkIPv6Clusters, scope: ofIPv6Clusters,
		Consequence: "EKS refuses the cluster, or its nodes do not join, or their pods get no address.",
		Remedy:      "Use dual-stack subnets that assign IPv6 addresses, Nitro types, and the cluster's service_ipv6_cidr in user data.",
	},
}

var (
	ipv6CniRight = right{Action: "ec2:AssignIpv6Addresses", Policies: []string{"a policy that allows ec2:AssignIpv6Addresses"}}
	beforeNitro  = regexp.MustCompile(`^(t[12]|m[1-4]|c[134]|r[34]|i[23]|d2|x1e?|h1|g[23]s?|p[23]|f1)\.\w*(nano|micro|small|medium|large)$`)
)

// cniRightIn returns what the CNI needs for the cluster's family.
func cniRightIn(c *cluster) right {
	if c.IPv6() {
		return ipv6CniRight
	}
	return cniRight
}

func ofIPv6Clusters(s *subject, see seer) {
	for _, c := range topology.Where(s.Clusters, (*cluster).IPv6) {
		see(c.Block, subnetDoubt(c.ControlPlane))
	}
}

func checkIPv6Clusters(p *platform, report reporter) {
	for _, c := range topology.Where(p.Clusters, (*cluster).IPv6) {
		if c.Get("kubernetes_network_config", "service_ipv4_cidr").Known() {
			report(c.Block, "it is given a service_ipv4_cidr, and EKS picks the range of an IPv6 cluster")
		}
		if addon := cniOf(c); addon.has(customNetworking) {
			report(addon.block, "it switches on custom networking, which EKS does not support with IPv6")
		}
		for _, subnet := range c.ControlPlane.KnownSubnets() {
			if lacksIPv6(p, subnet) {
				report(subnet, "it has no IPv6 range, and holds %s", c)
			}
		}
	}
	for _, f := range topology.Where(slices.Concat(p.Fleets, hostedFleets(p)), inIPv6Cluster) {
		asksItself := !f.Template.Get("network_interfaces", "ipv6_address_count").Absent() || f.Foreign
		for _, subnet := range f.Place.KnownSubnets() {
			if isOff(subnet.Get("assign_ipv6_address_on_creation")) && !asksItself && f.Block != f.Cluster.Block {
				report(subnet, "it assigns no IPv6 addresses, and holds pods of %s", f.Cluster)
			}
		}
		checkIPv6Nodes(f, report)
	}
}

func lacksIPv6(p *platform, subnet *block) bool {
	return subnet.Get("ipv6_cidr_block").Absent() && subnet.Get("ipv6_ipam_pool_id").Absent() && subnet.FullyDeclared() &&
		len(p.Of("awscc_ec2_subnet_cidr_block")) == 0
}

func checkIPv6Nodes(f *fleet, report reporter) {
	for _, name := range f.Types {
		if beforeNitro.MatchString(name.Text()) {
			report(f.Block, "%s is older than Nitro, and takes no IPv6 prefix", name)
		}
	}
	if f.Template == nil || !f.BootsItself() || f.UserData.WhollyUnknown() {
		return
	}
	if settings := f.UserData.TOML().Get("settings", "kubernetes"); f.Image().OS == "bottlerocket" && isIPv4(settings.Get("cluster-dns-ip")) {
		report(f.Template, "its cluster-dns-ip is an IPv4 address, so the nodes would join with theirs")
	}
	configs, _ := f.NodeConfigs()
	if slices.ContainsFunc(configs, func(config value) bool { return isIPv4(config.Get("spec", "cluster", "cidr")) }) {
		report(f.Template, "its NodeConfig has an IPv4 range for the cluster's cidr, so the nodes would join with IPv4 addresses")
	}
}

func isIPv4(address value) bool {
	_, attribute := address.Ref()
	return address.Known() && !strings.Contains(address.Text(), ":") || strings.HasSuffix(attribute, "service_ipv4_cidr")
}
