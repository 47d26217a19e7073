package constructs

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/userdata"
)

var (
	kubernetesPrefix = regexp.MustCompile(`^([^/]*\.)?(kubernetes\.io|k8s\.io|eks\.amazonaws\.com)/`)
	kubeletMaySet    = regexp.MustCompile(`^([^/]*\.)?(node|kubelet)\.kubernetes\.io/`)
)

func checkNodeLabels(faults *fault.List, labels map[string]string) {
	check.Labels(faults, fault.At("labels"), labels)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		path := fault.At("labels", key)
		check.Required(faults, path, labels[key], "give the label a value, as EKS requires")
		if kubernetesPrefix.MatchString(key) && !kubeletMaySet.MatchString(key) {
			faults.Add(path, key, "has a reserved prefix, with which a node cannot join", "use a prefix of your own, or node.kubernetes.io/")
		}
	}
}

// taintEffects maps Kubernetes' spelling to that of the EKS API.
var taintEffects = map[string]string{"NoSchedule": "NO_SCHEDULE", "PreferNoSchedule": "PREFER_NO_SCHEDULE", "NoExecute": "NO_EXECUTE"}

func parseTaint(text string) userdata.Taint {
	keyAndValue, effect, _ := strings.Cut(text, ":")
	key, value, _ := strings.Cut(keyAndValue, "=")
	return userdata.Taint{Key: key, Value: value, Effect: effect}
}

func parseTaints(texts []string) []userdata.Taint {
	taints := make([]userdata.Taint, len(texts))
	for i, text := range texts {
		taints[i] = parseTaint(text)
	}
	return taints
}

func checkTaints(faults *fault.List, texts []string) {
	if len(texts) > 50 {
		faults.Add(fault.At("taints"), "", "has more than the 50 taints that EKS allows", "remove some")
	}
	seen := map[userdata.Taint]bool{}
	check.Each(faults, fault.At("taints"), texts, func(path fault.Path, text string) {
		taint := parseTaint(text)
		identity := userdata.Taint{Key: taint.Key, Effect: taint.Effect}
		switch {
		case !check.LabelKey.Matches(taint.Key) || len(taint.Key) > 63 || taint.Value != "" && !check.LabelValue.Matches(taint.Value) || taint.Effect == "":
			faults.Add(path, text, "is not a taint", "write key=value:NoSchedule, with up to 63 letters, digits, - _ and . on each side")
		case seen[identity]:
			faults.Add(path, text, "repeats the key and effect of another taint", "remove one")
		default:
			check.OneOf(faults, path, taint.Effect, slices.Sorted(maps.Keys(taintEffects))...)
		}
		seen[identity] = true
	})
}

func repelsSystemPods(texts []string) bool {
	return slices.ContainsFunc(parseTaints(texts), func(taint userdata.Taint) bool {
		return taint.Effect != "PreferNoSchedule" && taint.Key != systemTaint
	})
}

const (
	// systemTaint sets nodes aside for add-ons.
	systemTaint = "CriticalAddonsOnly"
	// healthCheckTaint is on a HyperPod node during its deep health checks, which take hours.
	healthCheckTaint = "sagemaker.amazonaws.com/node-health-status"
)

// tolerations let an add-on's controller run on the cluster's system nodes.
func (c Cluster) tolerations() []Values {
	tolerations := []Values{{"key": systemTaint, "operator": "Exists"}}
	if c.OnlyHyperPodNodes {
		tolerations = append(tolerations, Values{"key": healthCheckTaint, "operator": "Exists", "effect": "NoSchedule"})
	}
	return tolerations
}
