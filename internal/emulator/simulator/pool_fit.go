package simulator

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	core "k8s.io/api/core/v1"

	"github.com/drydock/drydock/internal/catalog/instances"
)

// allows applies the pool's requirements on one label.
func (p nodePool) allows(key, value string) bool {
	if own, fixed := p.Spec.Template.Metadata.Labels[key]; fixed {
		return own == value
	}
	return !slices.ContainsFunc(p.Spec.Template.Spec.Requirements, func(r core.NodeSelectorRequirement) bool {
		return r.Key == key && !meets(r, value)
	})
}

func (p nodePool) hasOnlyUnknownTypes() bool {
	return slices.ContainsFunc(p.Spec.Template.Spec.Requirements, func(r core.NodeSelectorRequirement) bool {
		return r.Key == core.LabelInstanceTypeStable && r.Operator == core.NodeSelectorOpIn &&
			!slices.ContainsFunc(r.Values, func(name string) bool { _, known := instances.Lookup(name); return known })
	})
}

func meets(r core.NodeSelectorRequirement, value string) bool {
	number, _ := strconv.Atoi(value)
	bound, _ := strconv.Atoi(append(slices.Clip(r.Values), "")[0])
	switch r.Operator {
	case core.NodeSelectorOpIn:
		return slices.Contains(r.Values, value)
	case core.NodeSelectorOpNotIn:
		return !slices.Contains(r.Values, value)
	case core.NodeSelectorOpGt:
		return number > bound
	case core.NodeSelectorOpLt:
		return number < bound
	default:
		return r.Operator != core.NodeSelectorOpDoesNotExist
	}
}

// shunsPools is true for Karpenter's own pods.
func shunsPools(pod core.Pod) bool {
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return false
	}
	return !slices.ContainsFunc(affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms, func(term core.NodeSelectorTerm) bool {
		return !slices.ContainsFunc(term.MatchExpressions, func(r core.NodeSelectorRequirement) bool {
			return r.Key == poolLabel && r.Operator == core.NodeSelectorOpDoesNotExist
		})
	})
}

// labelsOfType returns those that follow from the type alone.
func labelsOfType(domain, name string, facts instances.Facts) map[string]string {
	family, size, _ := strings.Cut(name, ".")
	category := family[:max(strings.IndexAny(family, "0123456789-"), 0)]
	return map[string]string{
		core.LabelInstanceTypeStable: name, core.LabelArchStable: kubernetesArchitectures[facts.Architecture], core.LabelOSStable: "linux",
		domain + "/instance-category": category, domain + "/instance-generation": family[len(category):][:1],
		domain + "/instance-family": family, domain + "/instance-size": size, domain + "/instance-cpu": strconv.Itoa(facts.VCPUs),
	}
}

// typeFor returns the smallest known type that suits the pool and the pod and whose architecture boots, with its labels; or "".
func (p nodePool) typeFor(pod core.Pod, boots func(architecture string) bool) (best string, labels map[string]string) {
	wanted, least := wantedLabels(pod), instances.Facts{}
	for key, value := range wanted {
		if !p.allows(key, value) || !p.mayHave(key) {
			return "", nil
		}
	}
	for _, name := range instances.Names() {
		facts, _ := instances.Lookup(name)
		own := labelsOfType(p.Spec.Template.Spec.NodeClassRef.Group, name, facts)
		refused := slices.ContainsFunc(slices.Collect(maps.Keys(own)), func(key string) bool {
			return !p.allows(key, own[key]) || cmp.Or(wanted[key], own[key]) != own[key]
		})
		if !refused && boots(own[core.LabelArchStable]) && holds(facts, pod) &&
			(best == "" || cmp.Or(facts.Accelerators-least.Accelerators, facts.VCPUs-least.VCPUs, facts.MemoryMiB-least.MemoryMiB) < 0) {
			best, labels, least = name, own, facts
		}
	}
	maps.Copy(wanted, labels)
	return best, wanted
}

// mayHave reports whether a label is the pool's own, or one that Kubernetes or the provisioner sets.
func (p nodePool) mayHave(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	_, fixed := p.Spec.Template.Metadata.Labels[key]
	return fixed || strings.HasSuffix(domain, "kubernetes.io") ||
		slices.Contains([]string{"karpenter.sh", "topology.k8s.aws", p.Spec.Template.Spec.NodeClassRef.Group}, domain) ||
		slices.ContainsFunc(p.Spec.Template.Spec.Requirements, func(r core.NodeSelectorRequirement) bool { return r.Key == key })
}

// holds leaves room for the pods that every node gets.
func holds(facts instances.Facts, pod core.Pod) bool {
	const placesOfAgents = 12
	_, room := kubelet{}.room(facts)
	for _, container := range pod.Spec.Containers {
		for name, amount := range container.Resources.Requests { // which the API server fills in from the limits
			left := room[name]
			if left.Sub(amount); left.Sign() < 0 {
				return false
			}
			room[name] = left
		}
	}
	return facts.MaxPods > placesOfAgents
}
