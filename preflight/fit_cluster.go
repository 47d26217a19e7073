package preflight

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

var clusterFitRules = []Rule{
	{
		ID: "control-plane-zones", Summary: "A control plane is in one zone, or in a zone that EKS bars.", check: checkControlPlaneZones,
		Consequence: "EKS refuses the cluster with a 400.",
		Remedy:      "Give it subnets in two zones or more, none of them use1-az3, usw1-az2 or cac1-az3.",
		scope:       ofControlPlanes,
	},
	{
		ID: "no-api-endpoint", Summary: "A cluster has neither a public nor a private endpoint.", check: checkHasEndpoint,
		Consequence: "EKS refuses the cluster with a 400.",
		Remedy:      "Turn endpoint_private_access on.",
		scope:       ofClusters(),
	},
	{
		ID: "service-cidr", Summary: "The service CIDR overlaps the VPC, or is a range that EKS refuses.", check: checkServiceCidr,
		Consequence: "EKS refuses the cluster with a 400.",
		Remedy:      "Choose a private /12 to /24 outside the VPC, or leave it to EKS.",
		scope:       ofAll(ofClusters("kubernetes_network_config"), ofControlPlanes),
	},
	{
		ID: "kubernetes-version", Summary: "A cluster is older than EKS runs, or nodes are newer than it or four versions older.", check: checkVersions,
		Consequence: "EKS refuses it with a 400, or the kubelets do not work with the control plane.",
		Remedy:      "Use a supported version, and upgrade the control plane first, one minor version at a time.",
		scope:       ofClusters("version"),
	},
	{
		ID: "addon-name", Summary: "An add-on's name lacks its prefix.", check: checkAddonNames,
		Consequence: "EKS refuses it with a 400, after the cluster and its nodes are built.",
		Remedy:      "Use the name that `aws eks describe-addon-versions` lists.",
		scope:       ofAddons,
	},
	{
		ID: "cluster-without-dns", Summary: "A cluster has nodes and no coredns.", check: checkClusterDNS,
		Consequence: "The deploy succeeds, and then no pod can look up a Service or any other name.",
		Remedy:      "Add the EKS add-on coredns after the nodes (NewEksAddon), or waive this if something else installs DNS.",
		scope:       ofNodeGroups,
	},
	{
		ID: "istio-source", Summary: "Istio comes from its retired repository, or base and istiod differ in version.", check: checkIstioSource,
		Consequence: "The chart or its images cannot be pulled, or istiod meets definitions of another version.",
		Remedy:      "Take every chart from https://blob.istio.io/istio-release/charts, at one version.",
		scope:       ofIstio,
	},
	{
		ID: "name-too-long", Summary: "A name, or a prefix with the 26 characters that Terraform adds, is too long.", check: checkNameLengths,
		Consequence: "The plan or the apply fails when it reaches that resource, perhaps stacks later.",
		Remedy:      "Shorten the name.",
		scope:       ofResources,
	},
	{
		ID: "import-replaces-cluster", Severity: Warning, Summary: "An imported cluster does not ignore the settings that an import misreads.", check: checkImportedClusters,
		Consequence: "The first plan may replace the live cluster.",
		Remedy:      "Add the setting to ignore_changes, and set prevent_destroy.",
		scope:       ofImported,
	},
}

func checkControlPlaneZones(p *platform, report reporter) {
	for _, c := range p.Clusters {
		zones, known := c.ControlPlane.Zones()
		if known && len(zones) < 2 {
			report(c.Block, "all its subnets are in %s", zones[0])
		}
		for _, zone := range topology.Where(zones, eksfacts.BarsControlPlane) {
			report(c.Block, "one of its subnets is in %s", zone)
		}
	}
}

func checkHasEndpoint(p *platform, report reporter) {
	for _, c := range p.Clusters {
		if access := c.Get("vpc_config"); access.Get("endpoint_public_access").Is("false") && isOff(access.Get("endpoint_private_access")) {
			report(c.Block, "both its endpoints are off")
		}
	}
}

func checkServiceCidr(p *platform, report reporter) {
	for _, c := range p.Clusters {
		services, known := c.Get("kubernetes_network_config", "service_ipv4_cidr").Prefix()
		if !known {
			continue
		}
		if vpc, known := c.ControlPlane.Vpc().Get("cidr_block").Prefix(); known && vpc.Overlaps(services) {
			report(c.Block, "its service CIDR %s overlaps the VPC's %s", services, vpc)
		} else if !isServiceRange(services) {
			report(c.Block, "its service CIDR %s is not a private /12 to /24", services)
		}
	}
}

func isServiceRange(services netip.Prefix) bool {
	return services.Addr().IsPrivate() && services.Bits() >= 12 && services.Bits() <= 24
}

func checkVersions(p *platform, report reporter) {
	for _, c := range p.Clusters {
		version := c.Get("version")
		minor, known := eksfacts.Minor(version.Text())
		if !known {
			continue
		}
		if minor < eksfacts.OldestMinor {
			report(c.Block, "EKS no longer runs %s", version)
		}
		for _, f := range c.Fleets {
			if kubelet := kubeletMinor(f); kubelet > minor || kubelet < minor-3 {
				report(f.Block, "its nodes run 1.%d, and the control plane %s", kubelet, version)
			}
		}
	}
}

// kubeletMinor is the version that a group or its image names, or else its cluster's.
func kubeletMinor(f *fleet) int {
	for _, text := range append(strings.Split(f.Image().Source, "/"), f.Get("version").Text()) {
		if minor, isVersion := eksfacts.Minor(strings.TrimPrefix(text, "aws-k8s-")); isVersion {
			return minor
		}
	}
	return minorOf(f.Cluster)
}

func checkAddonNames(p *platform, report reporter) {
	for _, addon := range p.Of("aws_eks_addon") {
		name := addon.Get("addon_name").Text()
		if meant, found := eksfacts.PrefixedAddon(name); found && !slices.Contains(upstream.AddonNames(), name) {
			report(addon, "there is no add-on %s; did you mean %s?", name, meant)
		}
	}
}

func checkClusterDNS(p *platform, report reporter) {
	for _, c := range p.Clusters {
		// Unless it is told not to, EKS installs coredns itself.
		bare := c.Get("bootstrap_self_managed_addons").Is("false") && !c.AutoMode()
		if _, addon := c.Addon("coredns"); bare && len(c.Fleets) > 0 && addon == topology.No && !slices.ContainsFunc(p.Objects(c), mayServeDNS) {
			report(c.Block, "it has nodes, and no coredns add-on")
		}
	}
}

func mayServeDNS(object *block) bool {
	name := object.Get("chart").Text() + " " + object.Get("metadata", "name").Text() + " " + object.Get("manifest", "metadata", "name").Text()
	return strings.Contains(name, "coredns") || strings.Contains(name, "kube-dns") || object.Get("chart").HasUnevaluated()
}

func checkIstioSource(p *platform, report reporter) {
	for _, release := range p.Releases {
		source := release.Get("repository").Text() + release.Get("chart").Text() + release.Value("global", "hub").Text()
		for _, retired := range []string{"istio-release.storage.googleapis.com", "gcr.io/istio-release", "registry.istio.io"} {
			if strings.Contains(source, retired) {
				report(release.Block, "it uses %s, which is retired", retired)
			}
		}
	}
	for _, c := range p.Clusters {
		// Two istiods are a canary upgrade, whose versions differ on purpose.
		if bases, controls := istioReleases(c, "base"), istioReleases(c, istiod); len(bases) == 1 && len(controls) == 1 {
			if base, control := bases[0].Get("version"), controls[0].Get("version"); same(base, control) == topology.No {
				report(controls[0].Block, "istiod is at %s, and base at %s", control, base)
			}
		}
	}
}

const generatedSuffix = 26

var nameLimits = []struct {
	kind, argument string
	limit          int
}{
	{"aws_eks_cluster", "name", 100}, {"aws_eks_node_group", "node_group_name", 63}, {"aws_iam_role", "name", 64},
	{"aws_iam_instance_profile", "name", 128}, {"aws_iam_role_policy", "name", 128}, {"aws_launch_template", "name", 128},
	{"aws_autoscaling_group", "name", 255}, {"aws_security_group", "name", 255}, {"aws_s3_bucket", "bucket", 63},
	{"aws_cloudformation_stack", "name", 128}, {"aws_ssm_document", "name", 128}, {"helm_release", "name", 53},
}

func checkNameLengths(p *platform, report reporter) {
	for _, names := range nameLimits {
		for _, b := range p.Of(names.kind) {
			if name := b.Get(names.argument); name.Known() && len(name.Text()) > names.limit {
				report(b, "its %s has %d characters, and may have %d", names.argument, len(name.Text()), names.limit)
			}
			if prefix := b.Get(names.argument + "_prefix"); prefix.Known() && len(prefix.Text()) > names.limit-generatedSuffix {
				report(b, "its %s_prefix has %d characters, and may have %d", names.argument, len(prefix.Text()), names.limit-generatedSuffix)
			}
		}
	}
}

func checkImportedClusters(p *platform, report reporter) {
	for _, c := range topology.Where(p.Clusters, func(c *cluster) bool { return c.Imported && !c.Unsure() }) {
		if !c.Ignores("bootstrap_self_managed_addons") {
			report(c.Block, "it does not ignore bootstrap_self_managed_addons")
		}
		if !c.Ignores("bootstrap_cluster_creator_admin_permissions") && !c.Ignores("access_config") {
			report(c.Block, "it does not ignore access_config[0].bootstrap_cluster_creator_admin_permissions")
		}
	}
}
