package preflight

import (
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/topology"
)

var cniRules = []Rule{
	{
		ID: "cni-custom-networking", Summary: "The CNI is told to use an ENIConfig that some nodes will not find.", read: readCustomNetworking,
		Consequence: "Those nodes stay NotReady, and their group fails.",
		Remedy:      "Give eniConfig a subnet for each zone, or waive this if something else has created the ENIConfigs.",
		scope:       ofAddons,
	},
	{
		ID: "cni-settings", Summary: "A setting of the CNI needs something that the platform lacks.", read: readCniSettings,
		Consequence: "Pods get no address, or no way out.",
		Remedy:      "Add what the finding names, or remove the setting.",
		scope:       ofAddons,
	},
}

const (
	customNetworking = "AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG"
	prefixDelegation = "ENABLE_PREFIX_DELEGATION"
	zoneLabel        = "topology.kubernetes.io/zone"
	zoneIDLabel      = "topology.k8s.aws/zone-id"
)

// cni is a cluster's vpc-cni add-on, whose block is nil if it has none.
type cni struct {
	*block
	values value
}

func cniOf(c *cluster) cni {
	b, _ := c.Addon("vpc-cni")
	return cni{b, b.Get("configuration_values").Document()}
}

func (c cni) env(name string) value { return c.values.Get("env", name) }

func (c cni) has(name string) bool {
	on, _ := strconv.ParseBool(c.env(name).Text())
	return on
}

func (c cni) may(name string) bool {
	return c.has(name) || !c.env(name).Absent() && !c.env(name).Known()
}

func envPath(name string) fault.Path { return fault.At("values", "env", name) }

func readCustomNetworking(s *subject, report faultReporter) {
	for _, c := range s.Clusters {
		if addon := cniOf(c); addon.has(customNetworking) && len(c.Fleets) > 0 && !c.Imported {
			report(addon.block, addon.missingConfigs(s, c))
		}
	}
}

func (c cni) missingConfigs(s *subject, of *cluster) (faults fault.List) {
	config, label := c.values.Get("eniConfig"), c.env("ENI_CONFIG_LABEL_DEF")
	subnets := config.Get("subnets")
	if config.Get("create").Absent() || config.Get("create").Is("false") {
		// A chart or a manifest can bring them only if the nodes wait for it.
		early := func(b *block) bool {
			return strings.HasSuffix(b.Type, "_manifest") || b.Type == "helm_release" && slices.ContainsFunc(of.Fleets, func(f *fleet) bool { return !b.Waits(f.Block) })
		}
		if len(s.Of("kubectl_manifest")) == 0 && !slices.ContainsFunc(s.Objects(of), early) {
			faults.Add(envPath(customNetworking), "", "needs an ENIConfig for each zone before the nodes start, and nothing creates one",
				"add eniConfig to these values, with create: true, region, and under subnets each zone's id")
		}
		return faults
	}
	for _, f := range of.Fleets {
		zones, known := f.Place.Zones()
		switch {
		case subnets.WhollyUnknown() || len(subnets.Keys()) == 0:
		case label.Absent() && subnets.Get("default").Absent() && !mayBeLabelled(f, "eniConfig"):
			faults.Add(envPath("ENI_CONFIG_LABEL_DEF"), "", "is missing, so no node knows which ENIConfig is its own", "set it to "+zoneLabel)
		case label.Is(zoneLabel, zoneIDLabel) && known:
			for _, zone := range zones {
				if strings.Contains(zone, "-az") == label.Is(zoneIDLabel) && subnets.Get(zone).Absent() {
					faults.Add(fault.At("values", "eniConfig", "subnets"), "", "has no subnet for "+zone+", where "+f.Path()+" has nodes", "add one under that zone's name")
				}
			}
		}
	}
	return faults
}

func mayBeLabelled(f *fleet, word string) bool {
	labels := f.Get("labels")
	return labels.WhollyUnknown() || strings.Contains(strings.Join(labels.Keys(), " ")+f.UserData.Text(), word)
}

var (
	branchRight = topology.Right{Action: "ec2:AssociateTrunkInterface", Policies: []string{"AmazonEKSVPCResourceController"}}
	logsRight   = topology.Right{Action: "logs:PutLogEvents", Policies: []string{"CloudWatchAgentServerPolicy"}}
)

func readCniSettings(s *subject, report faultReporter) {
	for _, c := range s.Clusters {
		addon := cniOf(c)
		var faults fault.List
		if may, _ := topology.May(c.Link(c.Get("role_arn"), "aws_iam_role"), branchRight); addon.has("ENABLE_POD_ENI") && may == topology.No {
			faults.Warn(envPath("ENABLE_POD_ENI"), "", "needs the policy AmazonEKSVPCResourceController on the cluster's role", "attach it")
		}
		isZero := func(name string) bool { return addon.env(name).Absent() || addon.env(name).Is("0") }
		if addon.has(prefixDelegation) && addon.env("WARM_PREFIX_TARGET").Is("0") && isZero("WARM_IP_TARGET") && isZero("MINIMUM_IP_TARGET") {
			faults.Add(envPath("WARM_PREFIX_TARGET"), "0", "stops the CNI from starting, with prefixes and no other target", `set it to "1", or set WARM_IP_TARGET`)
		}
		if addon.env("NETWORK_POLICY_ENFORCING_MODE").Is("strict") && addon.values.Get("enableNetworkPolicy").Is("true") {
			faults.Warn(envPath("NETWORK_POLICY_ENFORCING_MODE"), "strict", "cuts off every pod that has no NetworkPolicy, coredns too", "deploy with standard first, and switch once the policies exist")
		}
		for _, f := range c.Fleets {
			faults = append(faults, addon.faultsOn(s, f)...)
		}
		report(addon.block, faults)
	}
}

func (c cni) faultsOn(s *subject, f *fleet) (faults fault.List) {
	const externalSnat = "AWS_VPC_K8S_CNI_EXTERNALSNAT"
	if c.has(externalSnat) && !c.may(customNetworking) && slices.ContainsFunc(f.Place.KnownSubnets(), s.IsPublic) {
		faults.Warn(envPath(externalSnat), "", "leaves the pods of "+f.Path()+" no way out, since its subnets are public", "move the group to private subnets, or remove the setting")
	}
	for _, t := range knownTypes(f) {
		if c.has("ENABLE_POD_ENI") && strings.HasPrefix(t.name, "t") && !strings.HasPrefix(t.name, "trn") {
			faults.Warn(envPath("ENABLE_POD_ENI"), "", "gives no pod a security group on "+t.name+", which has no trunk interface", "choose a type outside the t family")
		}
	}
	usesNodeRole := c.Get("pod_identity_association").Absent() && c.Get("service_account_role_arn").Absent()
	if may, _ := topology.May(f.Role, logsRight); may == topology.No && usesNodeRole && c.values.Get("nodeAgent", "enableCloudWatchLogs").Is("true") {
		faults.Warn(fault.At("values", "nodeAgent", "enableCloudWatchLogs"), "", "needs the right to write logs, which the role of "+f.Path()+" lacks", "add CloudWatchAgentServerPolicy to the group's policies")
	}
	return faults
}
