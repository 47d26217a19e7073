package preflight

import (
	"slices"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var podReachRules = []Rule{
	{
		ID: "ipv6-unreachable", Summary: "Pods of an IPv6 cluster lack a rule or a route that only IPv4 has.",
		check: checkIPv6Reach, warn: warnIPv6WayOut, scope: ofNodes(inIPv6Cluster, firewallDoubts),
		Consequence: "coredns cannot reach the API, and never turns ready. Without a way out, connections hang until they fall back on IPv4.",
		Remedy:      "Give the nodes' security group IPv6 rules, egress too, and route ::/0 to an egress-only or an internet gateway.",
	},
	{
		ID: "pod-subnet-unreachable", Summary: "A subnet for pods is in the wrong zone, or cannot reach what the nodes can.",
		check: checkPodSubnets, warn: warnPodEndpoints, scope: ofNodes(hasPodSubnets, firewallDoubts),
		Consequence: "The pods get no address, or their calls to the API or to AWS time out.",
		Remedy:      "Name each ENIConfig after its subnet's zone, and admit the pods' range wherever the VPC's first range is admitted.",
	},
	{
		ID: "fargate-nodes-apart", Severity: Warning, Summary: "Pods on Fargate and pods on nodes cannot reach each other.",
		check: checkFargateReach, scope: ofNodes(besideFargate, firewallDoubts),
		Consequence: "Whichever side does not run coredns resolves no names, and Services across the two time out.",
		Remedy:      "Fargate's pods are in the security group that EKS makes for the cluster. Open it and the nodes' group to each other.",
	},
}

func inIPv6Cluster(f *fleet) bool { return f.Cluster != nil && f.Cluster.IPv6() }

func hasPodSubnets(f *fleet) bool { return f.Cluster != nil && len(f.Cluster.PodSubnets()) > 0 }

func besideFargate(f *fleet) bool { return f.Cluster != nil && len(f.Cluster.FargateProfiles()) > 0 }

func checkIPv6Reach(p *platform, report reporter) {
	for _, f := range topology.Where(p.Fleets, inIPv6Cluster) {
		if why := p.BlockedOverIPv6(f.Place, f.Cluster.ControlPlane, topology.TCP(443)); why != "" {
			report(f.Block, "its pods cannot reach the API over IPv6: %s", why)
		} else if why := p.BlockedOverIPv6(f.Cluster.ControlPlane, f.Place, topology.TCP(10250)); why != "" {
			report(f.Block, "the control plane cannot reach its kubelets over IPv6: %s", why)
		}
	}
}

func warnIPv6WayOut(p *platform, report reporter) {
	for _, f := range topology.Where(slices.Concat(p.Fleets, hostedFleets(p)), inIPv6Cluster) {
		for _, subnet := range f.Place.KnownSubnets() {
			if way := p.WayOutOverIPv6(f.Place, subnet); way.Verdict == topology.No && p.WayOut(f.Place, subnet).Verdict == topology.Yes {
				report(f.Block, "its pods reach the internet by IPv4 alone: %s", way.Why)
				break
			}
		}
	}
}

// eachPodPlace visits the nodes and the pods of each subnet of the fleets whose pods have subnets of their own.
func eachPodPlace(p *platform, visit func(f *fleet, nodes, pods topology.Place)) {
	for _, f := range topology.Where(p.Fleets, hasPodSubnets) {
		for _, subnet := range f.Place.KnownSubnets() {
			if pods, known := f.PodsIn(subnet); known {
				visit(f, f.Place.In(subnet), pods)
			}
		}
	}
}

func checkPodSubnets(p *platform, report reporter) {
	eachPodPlace(p, func(f *fleet, nodes, pods topology.Place) {
		if zones, known := (topology.Place{Subnets: slices.Concat(nodes.Subnets, pods.Subnets)}).Zones(); known && len(zones) > 1 {
			report(cniOf(f.Cluster).block, "the ENIConfig of %s names %s, in another zone", topology.Zone(nodes.Subnets[0]), pods.Subnets[0])
		} else if why := p.Blocked(pods, f.Cluster.ControlPlane, topology.TCP(443)); why != "" {
			report(f.Block, "its pods cannot reach the API: %s", why)
		}
	})
}

// warnPodEndpoints is about traffic within the VPC, which the CNI does not give the node's address.
func warnPodEndpoints(p *platform, report reporter) {
	endpoints := topology.Where(p.Of("aws_vpc_endpoint"), func(b *block) bool { return b.Get("private_dns_enabled").Is("true") })
	closed := map[*fleet]string{}
	eachPodPlace(p, func(f *fleet, nodes, pods topology.Place) {
		for _, endpoint := range endpoints {
			place := topology.PlaceOf(endpoint, endpoint.Get("subnet_ids"), endpoint.Get("security_group_ids"))
			if why := p.Blocked(pods, place, topology.TCP(443)); why != "" && p.Blocked(nodes, place, topology.TCP(443)) == "" {
				closed[f] = why
			}
		}
	})
	for _, f := range p.Fleets {
		if why, isClosed := closed[f]; isClosed {
			report(f.Block, "its nodes reach the VPC's endpoints, and its pods do not: %s", why)
		}
	}
}

func checkFargateReach(p *platform, report reporter) {
	for _, hosted := range topology.Where(hostedFleets(p), func(f *fleet) bool { return f.Type == fargateType }) {
		for _, f := range hosted.Cluster.Fleets {
			if why := p.Blocked(hosted.Place, f.Place, topology.UDP(53)); why != "" {
				report(hosted.Block, "its pods cannot reach those of %s: %s", f, why)
				break
			}
			if why := p.Blocked(f.Place, hosted.Place, topology.UDP(53)); why != "" {
				report(hosted.Block, "the pods of %s cannot reach its own: %s", f, why)
				break
			}
		}
	}
}
