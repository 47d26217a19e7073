package platform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// HyperPod is a SageMaker HyperPod cluster's nodes.
type HyperPod struct {
	Options constructs.HyperPodClusterOptions
	// Groups are its instance groups with their defaults.
	Groups map[string]constructs.InstanceGroupOptions
}

// Stack implements Compute.
func (HyperPod) Stack() string { return stackgraph.HyperPod }

// SecurityGroupID implements Compute.
func (HyperPod) SecurityGroupID(c constructs.Cluster) string { return c.HyperPodSecurityGroupID }

// Endpoints implements Compute.
func (HyperPod) Endpoints() []string { return []string{"monitoring"} }

// BringsDevicePlugins implements Compute.
func (HyperPod) BringsDevicePlugins() bool { return true }

// Pools implements Compute.
func (h HyperPod) Pools() (pools []Pool) {
	for _, name := range slices.Sorted(maps.Keys(h.Groups)) {
		g := h.Groups[name]
		facts, _ := hyperpod.Facts(g.InstanceType)
		pools = append(pools, Pool{
			Path: fault.At("hyperpod", "instanceGroups", name), Stack: h.Stack(), Zones: []string{g.Zone}, Taints: g.Taints,
			Accelerator: constructs.Accelerator(facts.Accelerator), RunsSystemPods: g.RunsSystemPods(),
		})
	}
	return pools
}

// OnlyHyperPodNodes reports whether the add-ons have only HyperPod's nodes to run on.
func (r *Resolved) OnlyHyperPodNodes() bool {
	pools := r.SystemPools()
	return len(pools) > 0 && !slices.ContainsFunc(pools, func(p Pool) bool { return p.Stack != stackgraph.HyperPod })
}

// Validate implements Compute.
func (h HyperPod) Validate(r *Resolved) (faults fault.List) {
	faults.Nest(fault.At("hyperpod"), h.Options.Validate(constructs.Cluster{Name: r.Name, Region: r.Region}, r.Vpc))
	if cmp.Or(h.Options.Chart.ImageRegistry, r.ImageMirror) == "" {
		r.checkImagesReachable(&faults, fault.At("hyperpod", "chart"))
	}
	if r.Cluster != nil {
		hyperpod.CheckKubernetes(&faults, fault.At("cluster", "version"), r.Cluster.Version)
	}
	h.checkNeuronPlugin(&faults, r)
	h.checkPodSlots(&faults, r)
	h.checkSystemNodes(&faults, r)
	if h.Options.Sample && r.FirstClaim() == "" {
		faults.Add(fault.At("hyperpod", "sample"), "true", "needs a claim to write to", "add one under lustre.claims, or remove it")
	}
	return faults
}

// checkSystemNodes warns if the controllers have no lasting node, or the collector none that is large enough.
func (h HyperPod) checkSystemNodes(faults *fault.List, r *Resolved) {
	const collectorVCPUs = 16 // a 4xlarge
	lasting, large := !r.OnlyHyperPodNodes(), slices.ContainsFunc(r.Pools(), func(p Pool) bool { return p.OnDemand })
	isLarge := func(instanceType string) bool {
		facts, known := hyperpod.Facts(instanceType)
		return !known || facts.VCPUs >= collectorVCPUs
	}
	for _, group := range h.Groups {
		lasting = lasting || group.RunsSystemPods() && !group.Spot
		large = large || *group.Count > 0 && isLarge(group.InstanceType)
	}
	for _, group := range ComputeOf[NodeGroups](r) {
		large = large || slices.ContainsFunc(group.InstanceTypes, isLarge)
	}
	if !lasting {
		faults.Warn(fault.At("hyperpod", "instanceGroups"), "", "leave coredns and the other controllers only Spot nodes, which may all be gone at once",
			"add an on-demand group, here or under nodeGroups")
	}
	if h.Options.Observability != nil && !large {
		faults.Warn(fault.At("hyperpod", "observability"), "", "needs a node of size 4xlarge or more, and the cluster has none", "add one, or remove it")
	}
}

// checkNeuronPlugin warns where the chart's Neuron plugin, whose image and
// tolerations no value can change, would not run.
func (h HyperPod) checkNeuronPlugin(faults *fault.List, r *Resolved) {
	if _, tuned := h.Options.Chart.Values["neuron-device-plugin"]; tuned {
		return
	}
	for _, pool := range r.Pools() {
		foreign := slices.ContainsFunc(pool.Taints, func(taint string) bool { return !strings.HasPrefix(taint, "aws.amazon.com/neuron") })
		if pool.Accelerator == constructs.Neuron && (foreign || r.NoInternet()) {
			faults.Warn(pool.Path, "",
				"will get no Neuron plugin: HyperPod's needs the internet, and tolerates no taint but aws.amazon.com/neuron",
				"switch it off in hyperpod.chart.values, and install Neuron's own chart under charts")
		}
	}
}

// checkPodSlots warns if HyperPod's nodes, which hold few pods, are too few for the add-ons.
func (h HyperPod) checkPodSlots(faults *fault.List, r *Resolved) {
	if !r.OnlyHyperPodNodes() {
		return
	}
	perNode, replicas := 0, 2 // the chart's two operators
	for _, a := range r.AddOns {
		perNode, replicas = perNode+a.Pods.PerNode, replicas+a.Pods.Replicas
	}
	free := 0
	for _, group := range h.Groups {
		facts, known := hyperpod.Facts(group.InstanceType)
		if !known {
			return
		}
		plugins := 2*min(facts.Accelerators, 1) + min(facts.EFAInterfaces, 1) // with the health agent
		if group.RunsSystemPods() {
			free += *group.Count * max(hyperpod.PodLimit(group.InstanceType)-perNode-plugins, 0)
		}
	}
	if free < replicas {
		faults.Warn(fault.At("hyperpod", "instanceGroups"), "",
			fmt.Sprintf("have room for about %d more pods, and the add-ons need %d", free, replicas),
			"add nodes, use a larger type, or add an ordinary group under nodeGroups")
	}
}
