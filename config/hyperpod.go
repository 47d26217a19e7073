package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/hyperpod"
)

// instanceGroups returns HyperPod's groups with their defaults, if there are any.
func (p *Platform) instanceGroups() map[string]constructs.InstanceGroupOptions {
	if p.HyperPod == nil {
		return nil
	}
	return p.HyperPod.WithDefaults(p.Name, p.Network.Vpc()).InstanceGroups
}

// OnlyHyperPodNodes reports whether the add-ons have only HyperPod's nodes to run on.
func (p *Platform) OnlyHyperPodNodes() bool {
	return !p.hasSystemNodes() && slices.ContainsFunc(slices.Collect(maps.Values(p.instanceGroups())), constructs.InstanceGroupOptions.RunsSystemPods)
}

func (p *Platform) checkHyperPod(faults *fault.List) {
	if p.HyperPod == nil {
		return
	}
	faults.Nest(fault.At("hyperpod"), p.HyperPod.Validate(constructs.Cluster{Name: p.Name, Region: p.Region}, p.Network.Vpc()))
	p.checkImagesReachable(faults, fault.At("hyperpod", "chart"), p.Mirrored(constructs.ChartSource{ImageRegistry: p.HyperPod.Chart.ImageRegistry}), true)
	p.checkNeuronPlugin(faults)
	p.checkPodSlots(faults)
}

// checkNeuronPlugin warns where the chart's Neuron plugin, whose image and
// tolerations no value can change, would not run.
func (p *Platform) checkNeuronPlugin(faults *fault.List) {
	warn := func(path fault.Path, taints []string) {
		foreign := slices.ContainsFunc(taints, func(taint string) bool { return !strings.HasPrefix(taint, "aws.amazon.com/neuron") })
		if foreign || p.NoInternet() {
			faults.Warn(path, "", "will get no Neuron plugin: HyperPod's needs the internet, and tolerates no taint but aws.amazon.com/neuron",
				"switch it off in hyperpod.chart.values, and install Neuron's own chart under charts")
		}
	}
	if _, tuned := p.HyperPod.Chart.Values["neuron-device-plugin"]; tuned {
		return
	}
	groups := p.instanceGroups()
	for _, name := range sortedKeys(groups) {
		if facts, _ := hyperpod.Facts(groups[name].InstanceType); facts.Accelerator == string(constructs.Neuron) {
			warn(fault.At("hyperpod", "instanceGroups", name), groups[name].Taints)
		}
	}
	for _, name := range sortedKeys(p.NodeGroups) {
		if group := p.NodeGroups[name]; group.Hardware().Accelerator == constructs.Neuron {
			warn(fault.At("nodeGroups", name), group.Taints)
		}
	}
}

// podsOfAddons gives, for each add-on at its defaults, its pods on every node and those that run once.
var podsOfAddons = map[string]struct{ onEveryNode, once int }{
	"vpcCni": {1, 0}, "kubeProxy": {1, 0}, "podIdentityAgent": {1, 0}, "coredns": {0, 2},
	"ebsCsi": {1, 2}, "efsCsi": {1, 2}, "snapshotController": {0, 2}, "cloudWatch": {2, 1}, "metricsServer": {0, 2},
	"clusterAutoscaler": {0, 1}, "loadBalancerController": {0, 2}, "istio": {0, 2},
}

// checkPodSlots warns if HyperPod's nodes, which hold few pods, are too few for the add-ons.
func (p *Platform) checkPodSlots(faults *fault.List) {
	if !p.OnlyHyperPodNodes() {
		return
	}
	onEveryNode, once := 0, 2 // the chart's two operators
	for _, key := range p.addonKeys() {
		onEveryNode, once = onEveryNode+podsOfAddons[key].onEveryNode, once+podsOfAddons[key].once
	}
	if p.Lustre != nil {
		onEveryNode++
	}
	free := 0
	for _, group := range p.instanceGroups() {
		facts, known := hyperpod.Facts(group.InstanceType)
		if !known {
			return
		}
		plugins := 2*min(facts.Accelerators, 1) + min(facts.EFAInterfaces, 1) // with the health agent
		if group.RunsSystemPods() {
			free += *group.Count * max(hyperpod.PodLimit(group.InstanceType)-onEveryNode-plugins, 0)
		}
	}
	if free < once {
		faults.Warn(fault.At("hyperpod", "instanceGroups"), "", fmt.Sprintf("have room for about %d more pods, and the add-ons need %d", free, once),
			"add nodes, use a larger type, or add an ordinary group under nodeGroups")
	}
}
