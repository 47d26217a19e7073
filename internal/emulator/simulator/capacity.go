package simulator

import (
	"cmp"
	"maps"
	"strings"

	core "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/catalog/instances"
)

// roomy stands for an instance type that is not known, so that only labels and taints decide where a pod goes.
var roomy = instances.Facts{VCPUs: 64, MemoryMiB: 512 << 10, MaxPods: 110}

var acceleratorResources = map[string]core.ResourceName{"nvidia": "nvidia.com/gpu", "neuron": "aws.amazon.com/neuron"}

// node returns the Node that the kubelet registers.
func (k kubelet) node(name, instanceType string) *core.Node {
	facts, known := instances.Lookup(strings.TrimPrefix(instanceType, "ml."))
	if !known {
		facts = roomy
	}
	labels := map[string]string{
		core.LabelHostname:           name,
		core.LabelOSStable:           "linux",
		core.LabelArchStable:         "amd64",
		core.LabelInstanceTypeStable: instanceType,
	}
	if facts.Architecture == "arm64" {
		labels[core.LabelArchStable] = "arm64"
	}
	if k.windows {
		labels[core.LabelOSStable] = "windows"
	}
	maps.Copy(labels, k.labels)
	capacity, allocatable := k.room(facts)
	return &core.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels, Annotations: map[string]string{}},
		Spec:       core.NodeSpec{Taints: k.taints},
		Status: core.NodeStatus{
			Capacity:    capacity,
			Allocatable: allocatable,
			NodeInfo:    core.NodeSystemInfo{KubeletVersion: "v" + k.version + ".0"},
			Conditions:  []core.NodeCondition{{Type: core.NodeReady, Status: core.ConditionTrue, Reason: "Simulated"}},
		},
	}
}

// room takes off what EKS's images reserve for the kubelet. Devices show as if their plugin ran.
func (k kubelet) room(facts instances.Facts) (capacity, allocatable core.ResourceList) {
	pods := facts.MaxPods
	if k.managed && facts.VCPUs < 30 {
		pods = min(pods, 110)
	} else if k.managed {
		pods = min(pods, 250)
	}
	if k.windows && facts.AddressesPerInterface > 0 { // which has one interface
		pods = facts.AddressesPerInterface - 1
	}
	pods = cmp.Or(k.maxPods, pods)
	count := func(n int) resource.Quantity { return *resource.NewQuantity(int64(n), resource.DecimalSI) }
	mebibytes := func(n int) resource.Quantity { return *resource.NewQuantity(int64(max(n, 0))<<20, resource.BinarySI) }
	capacity = core.ResourceList{
		core.ResourceCPU:              count(facts.VCPUs),
		core.ResourceMemory:           mebibytes(facts.MemoryMiB),
		core.ResourceEphemeralStorage: resource.MustParse("1Ti"),
		core.ResourcePods:             count(pods),
	}
	if name, offered := acceleratorResources[facts.Accelerator]; offered {
		capacity[name] = count(facts.Accelerators)
	}
	if k.efas > 0 {
		capacity["vpc.amazonaws.com/efa"] = count(k.efas)
	}
	// 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest.
	reservedMilli := 60 + 10*min(facts.VCPUs-1, 1) + 5*min(max(facts.VCPUs-2, 0), 2) + 5*max(facts.VCPUs-4, 0)/2
	const evictionMiB = 100
	allocatable = capacity.DeepCopy()
	allocatable[core.ResourceCPU] = *resource.NewMilliQuantity(int64(1000*facts.VCPUs-reservedMilli), resource.DecimalSI)
	allocatable[core.ResourceMemory] = mebibytes(facts.MemoryMiB - (255 + 11*pods) - evictionMiB)
	return capacity, allocatable
}
