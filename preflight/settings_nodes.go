package preflight

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/nodesettings"
	"github.com/drydock/drydock/internal/analysis/topology"
)

var nodeSettingRules = []Rule{
	{
		ID: "node-settings", Summary: "Bottlerocket, nodeadm or the kubelet refuses or ignores a setting.", read: readNodeSettings,
		Consequence: "A node that refuses its settings runs and is billed, but never joins.",
		Remedy:      "Correct the setting that the finding names.",
		scope:       ofUserData,
	},
	{
		ID: "more-pods-than-addresses", Severity: Warning, Summary: "A node admits more pods than the CNI can address on it.", read: readPodLimits,
		Consequence: "Pods beyond the addresses are placed on the node, and stay in ContainerCreating.",
		Remedy:      "Lower the limit, or switch on the CNI's prefix delegation.",
		scope:       ofUserData,
	},
}

func nodeOf(f *fleet) nodesettings.Node {
	node := nodesettings.Node{Minor: minorOf(f.Cluster)}
	if f.Image().OS == "" || f.Get("version").Known() && !f.Get("version").Is(fmt.Sprintf("1.%d", node.Minor)) {
		node.Minor = 0 // its kubelet may be older than the control plane
	}
	if types := knownTypes(f); len(types) > 0 {
		smallest := slices.MinFunc(types, func(a, b instanceType) int { return a.MemoryMiB - b.MemoryMiB })
		node.Type, node.VCPUs, node.MemoryMiB = smallest.name, smallest.VCPUs, smallest.MemoryMiB
		node.NoNvidia = f.Image().OS != "" && !slices.ContainsFunc(types, func(t instanceType) bool { return t.Accelerator == "nvidia" })
	}
	for _, disk := range f.Template.Get("block_device_mappings").Items() {
		size, _ := disk.Get("ebs", "volume_size").Int()
		node.DiskGiB = max(node.DiskGiB, size)
	}
	return node
}

// settingsOf goes by the text, since the OS of an image of one's own is not known.
func settingsOf(f *fleet) *nodesettings.Settings {
	if document := f.UserData.TOML(); len(document.Get("settings").Keys()) > 0 {
		return nodesettings.ReadBottlerocket(document.Plain(), nodeOf(f))
	}
	configs, _ := f.NodeConfigs()
	node := nodeOf(f)
	var documents []any
	for _, config := range configs {
		documents = append(documents, config.Plain())
		if !config.Get("spec", "instance", "localStorage").Absent() {
			node.DiskGiB = 0 // the kubelet is on the instance's own disks
		}
	}
	return nodesettings.ReadNodeConfigs(documents, node)
}

func hasSettings(f *fleet) bool { return f.Kind != topology.Machines && f.Template != nil }

func readNodeSettings(s *subject, report faultReporter) {
	for _, f := range topology.Where(s.Fleets, hasSettings) {
		report(f.Template, settingsOf(f).Faults)
	}
}

func readPodLimits(s *subject, report faultReporter) {
	for _, f := range topology.Where(s.Nodes(), hasSettings) {
		stated, path := settingsOf(f).MaxPods()
		addon := cniOf(f.Cluster)
		if addon.block == nil || addon.may(prefixDelegation) || f.Cluster.IPv6() || fewestPods(f) == 0 {
			continue
		}
		var faults fault.List
		if addon.has(customNetworking) && f.BootsItself() && !statedPodLimit.MatchString(f.UserData.Text()) && !f.UserData.HasUnevaluated() {
			faults.Warn(nil, "", "the image's limit of pods counts the first interface, which custom networking does not use",
				fmt.Sprintf("set it to %d", fewestPods(f)))
		} else if stated > fewestPods(f) {
			faults.Warn(path, strconv.Itoa(stated), fmt.Sprintf("is more than the %d pods that the CNI can address on the group's smallest type", fewestPods(f)),
				"lower it, or switch on the CNI's prefix delegation")
		}
		report(f.Template, faults)
	}
}
