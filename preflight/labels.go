package preflight

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

// automaticLabel matches those that the kubelet, EKS or some controller may put on a node.
var automaticLabel = regexp.MustCompile(`(kubernetes\.io|k8s\.io|amazonaws\.com|\.aws|aws\.com|amazon\.com|nvidia\.com)/|karpenter\.sh/(nodepool|capacity-type|initialized|registered)`)

// mayHaveLabel reports whether a fleet's nodes can have a label.
func mayHaveLabel(f *fleet, key, wanted string) bool {
	switch key {
	case "kubernetes.io/arch":
		return !every(knownTypes(f), func(t instanceType) bool { return strings.Replace(t.Architecture, "x86_64", "amd64", 1) != wanted })
	case "node.kubernetes.io/instance-type":
		return !every(f.Types, func(t value) bool { return t.Known() && t.Text() != wanted })
	}
	given := f.Get("labels", key).Or(f.Spec.Get("KubernetesConfig", "Labels", key))
	inUserData := strings.Contains(f.UserData.Text(), key) && strings.Contains(f.UserData.Text(), wanted)
	return automaticLabel.MatchString(key) || inUserData || f.Foreign || f.UserData.HasUnevaluated() || given.Is(wanted) || !given.Absent() && !given.Known()
}

// selected returns the fleets that a node selector may match.
func selected(c *cluster, selector map[string]string) []*fleet {
	return topology.Where(c.Fleets, func(f *fleet) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(selector)), func(key string) bool { return !mayHaveLabel(f, key, selector[key]) })
	})
}

// unmatchedLabel returns a node selector as text, if it surely matches no fleet.
func unmatchedLabel(c *cluster, selector map[string]string) (string, bool) {
	var labels []string
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		labels = append(labels, key+"="+selector[key])
	}
	return strings.Join(labels, ","), len(c.Fleets) > 0 && !c.Imported && len(selected(c, selector)) == 0
}
