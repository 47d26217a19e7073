package constructs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/instances"
)

const (
	autoscalerTag   = "k8s.io/cluster-autoscaler/"
	nodeTemplateTag = autoscalerTag + "node-template/"
)

// lifecycle has a group's successor created first, and leaves its size to the autoscaler if it has one.
func (g nodeBuilder) lifecycle(desiredSize string) *cdktf.TerraformResourceLifecycle {
	lifecycle := &cdktf.TerraformResourceLifecycle{CreateBeforeDestroy: new(true)}
	if g.Autoscaled {
		lifecycle.IgnoreChanges = []string{desiredSize}
	}
	return lifecycle
}

// desiredSize is the size at which the group is created.
func (g nodeBuilder) desiredSize() *float64 {
	if !g.Autoscaled {
		return number(*g.Desired)
	}
	return g.Guard.sizeOf(*g.scope.Node().Path()+"/group", *g.Desired)
}

// scaleFromZeroTags tell the autoscaler what a node would offer, when the group has none to look at.
func (o NodeGroupOptions) scaleFromZeroTags() map[string]string {
	tags := map[string]string{}
	if o.LaunchTemplate == nil { // whose disks are not known
		tags[nodeTemplateTag+"resources/ephemeral-storage"] = strconv.Itoa(o.DiskGiB) + "G"
	}
	for key, value := range o.nodeLabels() {
		tags[nodeTemplateTag+"label/"+key] = value
	}
	for _, taint := range parseTaints(o.Taints) {
		tags[nodeTemplateTag+"taint/"+taint.Key] = taint.Value + ":" + taint.Effect
	}
	hardware := o.Hardware()
	if resource, counted := map[Accelerator]string{Nvidia: "nvidia.com/gpu", Neuron: "aws.amazon.com/neuron"}[hardware.Accelerator]; counted {
		tags[nodeTemplateTag+"resources/"+resource] = strconv.Itoa(hardware.Accelerators)
	}
	if o.OS == Windows { // its pods ask for the label, and EKS has each ask for an address
		tags[nodeTemplateTag+"label/kubernetes.io/os"] = string(Windows)
		if facts, known := instances.Lookup(cmp.Or(o.InstanceTypes...)); known {
			tags[nodeTemplateTag+"resources/vpc.amazonaws.com/PrivateIPv4Address"] = strconv.Itoa(facts.AddressesPerInterface - 1)
		}
	}
	if o.Efa {
		tags[nodeTemplateTag+"resources/vpc.amazonaws.com/efa"] = strconv.Itoa(hardware.EfaInterfaces)
	}
	return tags
}

// ValidateAutoscaled reports what would go wrong if the group, with the given
// tags of the user's, were autoscaled.
func (o NodeGroupOptions) ValidateAutoscaled(tags map[string]string) fault.List {
	const mostTags, ownTags, longestKey = 50, 5, 128
	var faults fault.List
	templateTags := o.scaleFromZeroTags()
	if excess := len(templateTags) + len(o.tagsOver(tags)) + ownTags - mostTags; excess > 0 {
		faults.Add(fault.At("labels"), "", fmt.Sprintf("become tags for the autoscaler, and exceed AWS's 50 by %d", excess), "use fewer labels, taints or tags")
	}
	for _, key := range slices.Sorted(maps.Keys(o.Labels)) {
		if room := longestKey - len(nodeTemplateTag+"label/"); len(key) > room {
			faults.Add(fault.At("labels", key), key, "is too long for the autoscaler's tag", fmt.Sprintf("use at most %d characters", room))
		}
	}
	for i, name := range o.InstanceTypes {
		first, firstKnown := instances.Lookup(o.InstanceTypes[0])
		if facts, known := instances.Lookup(name); known && firstKnown && (facts.VCPUs != first.VCPUs || facts.MemoryMiB < first.MemoryMiB || facts.Accelerators != first.Accelerators) {
			faults.Warn(fault.At("instanceTypes", fault.Index(i)), name, "is not the size of "+o.InstanceTypes[0]+", by which the autoscaler plans", "list only types of one size")
		}
	}
	return faults
}
