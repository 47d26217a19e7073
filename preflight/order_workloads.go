package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var workloadOrderRules = []Rule{
	{
		ID: "addon-before-nodes", Summary: "An add-on or a controller does not wait for a node that it could run on.", check: checkNodesFirst, warn: warnNodesRace,
		Consequence: "It stays DEGRADED until its timeout of 20 minutes.",
		Remedy:      "Create first an untainted group with at least one node, or a Fargate profile for its namespace. " + addDependency,
		scope:       ofPlacement,
	},
	{
		ID: "kubernetes-in-cluster-stack", Severity: Warning, Summary: "Kubernetes or Helm resources are in the stack that creates their cluster.", check: checkProviderStack,
		Consequence: "The stack cannot be planned or destroyed whenever the cluster is to be replaced or is gone.",
		Remedy:      "Move them to a later stack, which reads the endpoint from the cluster's outputs.",
		scope:       ofObjects,
	},
	{
		ID: "objects-outlive-access", Summary: "Kubernetes or Helm resources do not wait for any administrator's access.", check: checkAccessFirst,
		Consequence: "They are refused as Unauthorized; on destroy the access goes first, and they cannot be removed.",
		Remedy:      "Create the deployer's access entry and its policy first: in terraform-aws-eks, set enable_cluster_creator_admin_permissions. " + addDependency,
		scope:       ofObjects,
	},
	{
		ID: "pods-before-identity", Severity: Warning, Summary: "A release does not wait for its Pod Identity association.", check: checkIdentityFirst,
		Consequence: "Pods that start before the association never get credentials, even if restarted.",
		Remedy:      addDependency,
		scope:       ofControllers,
	},
	{
		ID: "istio-order", Summary: "Istio's charts are not installed as base, then istiod, then gateways.", check: checkIstioOrder,
		Consequence: "istiod lacks its resource definitions, or the gateway cannot pull the image `auto`.",
		Remedy:      addDependency,
		scope:       ofIstio,
	},
	{
		ID: "outlives-controller", Summary: "A gateway, a load balancer or a volume does not wait for the controller or driver that serves it.", check: checkControllersFirst, warn: warnBalancersOutlive,
		Consequence: "On destroy the controller goes first, so a load balancer is left behind or pods hang in Terminating.",
		Remedy:      addDependency,
		scope:       ofObjects,
	},
}

// eachHosted visits what an apply waits to see running, with the groups and the Fargate profiles that it could run on.
func eachHosted(p *platform, visit func(c *cluster, s installed, hosts []*block)) {
	for _, c := range topology.Where(p.Clusters, p.KnowsItsFirstNodes) {
		all := installedIn(c)
		// Karpenter makes nodes for anything, once it has one itself.
		karpenter := slices.IndexFunc(all, func(s installed) bool { return s.name == karpenterChart })
		karpenterRuns := karpenter >= 0 && len(hostsOf(c, all[karpenter])) > 0
		for _, s := range all {
			if s.Pods.Replicas > 0 && (s.name == karpenterChart || !karpenterRuns && !s.at.Get("wait").Is("false")) {
				visit(c, s, hostsOf(c, s))
			}
		}
	}
}

func hostsOf(c *cluster, s installed) (hosts []*block) {
	settings := s.at.Get("configuration_values")
	tolerates := settings.HasUnevaluated() || strings.Contains(settings.Text(), "tolerations") ||
		s.release != nil && (!s.value("tolerations").Absent() || s.TolerationsKey != "" && !s.value(s.TolerationsKey).Absent())
	for _, f := range c.Fleets {
		if !f.Desired.Is("0") && (tolerates && !isWindows(f) || hostsSystemPods(f)) {
			hosts = append(hosts, f.Block)
		}
	}
	return append(hosts, topology.Where(c.FargateProfiles(), func(profile *block) bool { return maySelect(profile, s.namespace()) })...)
}

func checkNodesFirst(p *platform, report reporter) {
	eachHosted(p, func(c *cluster, s installed, hosts []*block) {
		switch {
		case len(hosts) == 0 && len(c.FargateProfiles()) > 0:
			report(s.at, "%s needs a node, no group can take it, and no Fargate profile selects its namespace %s", s.name, s.namespace())
		case len(hosts) == 0 && len(c.Fleets) == 0:
			report(s.at, "%s needs a node, and its cluster has none", s.name)
		case len(hosts) == 0:
			report(s.at, "%s needs a node, and every group is tainted or starts empty", s.name)
		case !s.at.Get("wait").Is("false") && every(hosts, func(host *block) bool { return host.Waits(s.at) }):
			report(s.at, "%s needs a node, and does not wait for %s or any other group: they wait for it", s.name, hosts[0])
		}
	})
}

func warnNodesRace(p *platform, report reporter) {
	eachHosted(p, func(_ *cluster, s installed, hosts []*block) {
		if !s.at.Get("wait").Is("false") && !waitsForOne(s.at, hosts) && slices.ContainsFunc(hosts, func(host *block) bool { return !host.Waits(s.at) }) {
			report(s.at, "%s needs a node, and does not wait for %s or any other group", s.name, hosts[0])
		}
	})
}

func checkProviderStack(p *platform, report reporter) {
	for _, c := range p.Clusters {
		if own := topology.Where(p.Objects(c), func(b *block) bool { return b.Stack == c.Stack }); len(own) > 0 {
			report(own[0], "its provider is configured from %s, in the same stack", c)
		}
	}
}

func checkAccessFirst(p *platform, report reporter) {
	for _, c := range p.Clusters {
		access := c.Get("access_config")
		policies, allPolicies := c.Attached("aws_eks_access_policy_association", "cluster_name")
		entries, allEntries := c.Attached(accessEntryType, "cluster_name")
		if !access.Get("bootstrap_cluster_creator_admin_permissions").Is("false") || !allPolicies || !allEntries {
			continue
		}
		grants := slices.Concat(policies, topology.Where(entries, func(entry *block) bool { return !entry.Get("kubernetes_groups").Absent() }))
		objects := p.Objects(c)
		if i := slices.IndexFunc(objects, func(b *block) bool { return !waitsForOne(b, grants) }); i >= 0 && len(grants) == 0 {
			report(objects[i], "%s makes no one an administrator, not even its creator", c)
		} else if i >= 0 {
			report(objects[i], "it does not wait for %s or any other grant", grants[0])
		}
	}
}

func checkIdentityFirst(p *platform, report reporter) {
	eachInstalled(p, func(c *cluster, s installed) {
		for _, b := range bindingsIn(p, c) {
			if s.isController() && !b.irsa && b.is(s.release.Namespace(), s.accountName()) == topology.Yes && !s.at.MayWait(b.at) {
				report(s.at, "it does not wait for %s", b.at)
			}
		}
	})
}

// istioReleases returns the cluster's releases of one of Istio's charts, whose names are common words.
func istioReleases(c *cluster, chart string) []*topology.Release {
	return topology.Where(c.Releases, func(r *topology.Release) bool {
		source, control := r.Get("repository").Text(), c.Release(istiod)
		return r.Chart == chart && (strings.Contains(source+r.Get("chart").Text(), "istio") || source != "" && control != nil && source == control.Get("repository").Text())
	})
}

func checkIstioOrder(p *platform, report reporter) {
	for _, c := range p.Clusters {
		for _, pair := range [][2]string{{"base", istiod}, {istiod, "gateway"}} {
			earlier := istioReleases(c, pair[0])
			for _, later := range istioReleases(c, pair[1]) {
				if every(earlier, func(r *topology.Release) bool { return !later.MayWait(r.Block) }) {
					report(later.Block, "%s does not wait for %s", pair[1], earlier[0])
				}
			}
		}
	}
}

func checkControllersFirst(p *platform, report reporter) {
	for _, c := range p.Clusters {
		if controller := c.Release(balancerController); controller != nil {
			for _, gateway := range istioReleases(c, "gateway") {
				if kind := gateway.Value("service", "type"); (kind.Absent() || kind.Is("LoadBalancer")) && !gateway.MayWait(controller.Block) {
					report(gateway.Block, "it does not wait for %s", controller)
				}
			}
		}
	}
	for _, volume := range topology.Where(p.LustreVolumes(), func(v topology.LustreVolume) bool { return v.Cluster != nil }) {
		var drivers []*block
		if addon, _ := volume.Cluster.Addon(fsxDriver); addon != nil {
			drivers = append(drivers, addon)
		}
		if release := volume.Cluster.Release(fsxDriver); release != nil {
			drivers = append(drivers, release.Block)
		}
		if len(drivers) > 0 && !waitsForOne(volume.Block, drivers) {
			report(volume.Block, "it does not wait for %s", drivers[0])
		}
	}
}

// warnBalancersOutlive is about Services and Ingresses, whose finalizer only the controller removes.
func warnBalancersOutlive(p *platform, report reporter) {
	for _, c := range p.Clusters {
		controller := c.Release(balancerController)
		if controller == nil {
			continue
		}
		for _, b := range p.Objects(c) {
			isService := strings.HasPrefix(b.Type, "kubernetes_service") && b.Get("spec", "type").Is("LoadBalancer")
			class := b.Get("spec", "ingress_class_name").Or(b.Get("metadata", "annotations", "kubernetes.io/ingress.class"))
			if (isService || strings.HasPrefix(b.Type, "kubernetes_ingress") && class.Is("alb")) && !b.MayWait(controller.Block) {
				report(b, "it does not wait for %s", controller)
			}
		}
	}
}
