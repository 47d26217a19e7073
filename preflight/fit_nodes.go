package preflight

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/catalog/instances"
	"github.com/drydock/drydock/internal/catalog/subnetplan"
)

var nodeFitRules = []Rule{
	{
		ID: "user-data", Summary: "A node's user data cannot join it to the cluster.", check: checkUserData,
		Consequence: "The instances run and are billed, but never join.",
		Remedy:      "AL2023 needs a NodeConfig with name, apiServerEndpoint, certificateAuthority and the service cidr; Bottlerocket needs its TOML settings.",
		scope:       ofUserData,
	},
	{
		ID: "image-architecture", Summary: "An instance type and its image differ in architecture.", check: checkArchitecture,
		Consequence: "AWS refuses the group with a 400.",
		Remedy:      "Choose the image for the type's architecture. EKS does not infer it.",
		scope:       ofImages,
	},
	{
		ID: "hyperpod-instance-type", Summary: "A HyperPod instance type lacks its prefix.", check: checkHyperPodTypes,
		Consequence: "The cluster fails to create and rolls back.",
		Remedy:      "Begin the type with `ml.`.",
		scope:       ofHyperPod,
	},
	{
		ID: "efa-placement", Summary: "An EFA group spans zones, or its type has no EFA.", check: checkEfaPlacement,
		Consequence: "Instances fail to launch, or cannot reach each other by EFA.",
		Remedy:      "Keep the group to one subnet, and to types that have EFA.",
		scope:       ofEfa,
	},
	{
		ID: "group-size", Summary: "A group's desired size is not between its minimum and maximum, or an update would take away more than that.", check: checkSizes,
		Consequence: "AWS refuses the group with a 400.",
		Remedy:      "Make min <= desired <= max, and maxUnavailable <= max.",
		scope:       ofSizes,
	},
	{
		ID: "desired-size-ignored", Severity: Warning, Summary: "A group ignores its desired size, and no autoscaler sets it.", check: checkIgnoredSizes,
		Consequence: "Resizing it does nothing, and raising its minimum above the live size fails with a 400.",
		Remedy:      "Ignore the desired size only on groups that an autoscaler scales.",
		scope:       ofNodeGroups,
	},
	{
		ID: "subnet-too-small", Severity: Warning, Summary: "Full nodes at their groups' maximum would exhaust a subnet.", check: checkAddresses,
		Consequence: "Pods stay in ContainerCreating for want of an address, and subnets cannot grow.",
		Remedy:      "Use larger subnets, more zones or fewer nodes.",
		scope:       ofAll(ofSizes, ofNodeSubnets),
	},
	{
		ID: "too-few-pod-slots", Severity: Warning, Summary: "The first nodes hold fewer pods than the add-ons run.", check: checkPodSlots,
		Consequence: "Some pods stay Pending, and their add-on or release times out.",
		Remedy:      "Start with more nodes or a larger type.",
		scope:       ofPlacement,
	},
}

type instanceType struct {
	instances.Facts
	name string
}

// knownTypes returns those of a fleet's instance types whose facts are in the table.
func knownTypes(f *fleet) []instanceType {
	var types []instanceType
	for _, name := range f.Types {
		if facts, known := hyperpod.Facts(name.Text()); known {
			types = append(types, instanceType{facts, name.Text()})
		}
	}
	return types
}

var bootstrapCall = regexp.MustCompile(`(?m)^\s*(sudo )?/etc/eks/bootstrap\.sh`)

func checkUserData(p *platform, report reporter) {
	for _, f := range p.Fleets {
		if f.Kind == topology.Machines || f.Template == nil || f.UserData.WhollyUnknown() {
			continue
		}
		missing := func(format string, keys []string, given func(key string) bool) {
			if lacking := topology.Where(keys, func(key string) bool { return !given(key) }); len(lacking) > 0 && f.BootsItself() {
				report(f.Template, format, strings.Join(lacking, ", "))
			}
		}
		switch f.Image().OS {
		case "al2023":
			configs, scripts := f.NodeConfigs()
			if slices.ContainsFunc(scripts, bootstrapCall.MatchString) {
				report(f.Template, "it calls /etc/eks/bootstrap.sh, which AL2023 does not have")
			} else if !slices.ContainsFunc(scripts, func(script string) bool { return strings.Contains(script, "nodeadm") }) && !f.UserData.HasUnevaluated() {
				missing("no NodeConfig gives spec.cluster its %s", []string{"name", "apiServerEndpoint", "certificateAuthority", "cidr"}, func(key string) bool {
					return slices.ContainsFunc(configs, func(config value) bool { return config.Get("spec", "cluster", key).Text() != "" })
				})
			}
		case "bottlerocket":
			settings := f.UserData.TOML().Get("settings", "kubernetes")
			missing("settings.kubernetes lacks %s", []string{"cluster-name", "api-server", "cluster-certificate"}, func(key string) bool { return !settings.Get(key).Absent() })
		}
	}
}

func checkArchitecture(p *platform, report reporter) {
	for _, f := range p.Fleets {
		image := f.Image()
		for _, t := range knownTypes(f) {
			if image.Architecture != "" && t.Architecture != image.Architecture {
				report(f.Block, "%s is %s, and the image %s is %s", t.name, t.Architecture, image.Source, image.Architecture)
			}
		}
	}
}

func checkHyperPodTypes(p *platform, report reporter) {
	for _, f := range p.Fleets {
		for _, name := range f.Types {
			if f.Kind == topology.HyperPod && name.Known() && !strings.HasPrefix(name.Text(), "ml.") {
				report(f.Block, "the group %s asks for %s; did you mean ml.%[2]s?", f.Group, name)
			}
		}
	}
}

func checkEfaPlacement(p *platform, report reporter) {
	// HyperPod picks one of a group's subnets itself.
	for _, f := range topology.Where(p.Fleets, func(f *fleet) bool { return usesEfa(f) && f.Kind != topology.HyperPod }) {
		if zones, known := f.Place.Zones(); known && len(zones) > 1 {
			report(f.Block, "it uses EFA across %s", strings.Join(zones, " and "))
		}
		for _, t := range knownTypes(f) {
			if t.EFAInterfaces == 0 {
				report(f.Block, "its template asks for EFA, which %s does not have", t.name)
			}
		}
	}
}

func checkSizes(p *platform, report reporter) {
	for _, f := range p.Fleets {
		least, leastKnown := f.Min.Int()
		desired, desiredKnown := f.Desired.Int()
		most, mostKnown := f.Max.Int()
		if desiredKnown && (leastKnown && desired < least || mostKnown && desired > most) {
			report(f.Block, "its sizes are min %s, desired %s and max %s", f.Min, f.Desired, f.Max)
		}
		if unavailable, known := f.Get("update_config", "max_unavailable").Int(); known && mostKnown && unavailable > most {
			report(f.Block, "its maxUnavailable is %d, which is more than its max of %d", unavailable, most)
		}
	}
}

func checkIgnoredSizes(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		ignored := f.Ignores("desired_size") || f.Ignores("desired_capacity")
		if ignored && f.Cluster.FullyDeclared() && f.Cluster.Release(autoscaler) == nil && len(p.Of("aws_autoscaling_policy", "aws_autoscaling_schedule")) == 0 {
			report(f.Block, "it ignores its desired size, and %s has no %s release", f.Cluster, autoscaler)
		}
	}
}

// fewestPods returns how many pods the CNI can address on the smallest of a fleet's types, or 0 if a type is not known.
func fewestPods(f *fleet) int {
	types := knownTypes(f)
	if len(types) == 0 || len(types) < len(f.Types) {
		return 0
	}
	if f.Cluster != nil && cniOf(f.Cluster).has(customNetworking) { // under which the first interface holds none
		return fewestOf(f, func(t instanceType) int { return t.MaxPods - (t.AddressesPerInterface - 1) })
	}
	return fewestOf(f, func(t instanceType) int { return t.MaxPods })
}

// fewestOf takes a fleet that has a known type.
func fewestOf(f *fleet, count func(instanceType) int) int {
	return count(slices.MinFunc(knownTypes(f), func(a, b instanceType) int { return count(a) - count(b) }))
}

// podLimit returns how many pods one of a fleet's nodes holds at least, or 0 if that is not known.
func podLimit(f *fleet) int {
	cni := cniOf(f.Cluster)
	switch {
	case fewestPods(f) == 0 || cni.may(prefixDelegation) || cni.may(customNetworking) || f.Cluster.IPv6() ||
		statedPodLimit.MatchString(f.UserData.Text()):
		return 0
	case f.Kind == topology.HyperPod:
		return hyperpod.PodLimit(f.Types[0].Text())
	default:
		return fewestPods(f)
	}
}

var statedPodLimit = regexp.MustCompile(`max-?[pP]ods(?:Expression)?"?\s*[:=]\s*(\d*)`)

// addressesPerNode is the least that a full node and its pods take, or 0 if that is unknown.
func addressesPerNode(f *fleet) int {
	switch stated := statedPodLimit.FindStringSubmatch(f.UserData.Text()); {
	case f.Cluster.IPv6():
		return 1
	case isWindows(f) && fewestPods(f) > 0: // which has one interface
		return fewestOf(f, func(t instanceType) int { return t.AddressesPerInterface })
	case stated != nil:
		pods, _ := strconv.Atoi(stated[1]) // an expression counts as unknown
		return pods
	case f.Kind == topology.HyperPod && fewestPods(f) > 0:
		return hyperpod.Addresses(f.Types[0].Text())
	default:
		return fewestPods(f)
	}
}

func checkAddresses(p *platform, report reporter) {
	taken := map[*block]int{}
	for _, f := range p.Nodes() {
		nodes, _ := f.Max.Int()
		perNode := addressesPerNode(f)
		for _, subnet := range f.Place.KnownSubnets() {
			share := (nodes + len(f.Place.Subnets) - 1) / len(f.Place.Subnets)
			if pods, known := f.PodsIn(subnet); known {
				taken[subnet] += share
				taken[pods.Subnets[0]] += share * perNode
			} else if !cniOf(f.Cluster).may(customNetworking) {
				taken[subnet] += share * perNode
			}
		}
	}
	for _, subnet := range p.Of("aws_subnet") {
		if cidr, known := subnet.Get("cidr_block").Prefix(); known && cidr.Addr().Is4() && taken[subnet] > max(subnetplan.Addresses(cidr), 0) {
			report(subnet, "it has %d addresses, and full nodes would take %d", subnetplan.Addresses(cidr), taken[subnet])
		}
	}
}

func checkPodSlots(p *platform, report reporter) {
	for _, c := range p.Clusters {
		replicas, perNode, free := 0, 0, 0
		for _, s := range installedIn(c) {
			replicas, perNode = replicas+s.Pods.Replicas, perNode+s.Pods.PerNode
		}
		hosts := topology.Where(systemFleets(c), func(f *fleet) bool { return !f.Desired.Is("0") })
		known := every(hosts, func(f *fleet) bool {
			nodes, known := f.Desired.Int()
			free += nodes * max(podLimit(f)-perNode, 0)
			return known && podLimit(f) > 0
		})
		if known && free < replicas && p.KnowsItsNodes(c) {
			report(c.Block, "its first nodes have room for %d more pods, and its add-ons and controllers run %d", free, replicas)
		}
	}
}
