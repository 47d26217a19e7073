package nodesettings

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/check"
)

// kubeletOptionOf gives the kubelet's names for those settings of settings.kubernetes that are checked together.
var kubeletOptionOf = map[string]string{
	"max-pods": "maxPods", "kube-reserved": "kubeReserved", "system-reserved": "systemReserved",
	"eviction-hard": "evictionHard", "eviction-soft": "evictionSoft", "eviction-soft-grace-period": "evictionSoftGracePeriod",
	"image-gc-high-threshold-percent": "imageGCHighThresholdPercent", "image-gc-low-threshold-percent": "imageGCLowThresholdPercent",
	"image-minimum-gc-age": "imageMinimumGCAge", "image-maximum-gc-age": "imageMaximumGCAge",
	"shutdown-grace-period": "shutdownGracePeriod", "shutdown-grace-period-for-critical-pods": "shutdownGracePeriodCriticalPods",
	"container-log-max-files": "containerLogMaxFiles", "container-log-max-workers": "containerLogMaxWorkers",
	"cpu-manager-policy": "cpuManagerPolicy", "topology-manager-policy": "topologyManagerPolicy", "topology-manager-scope": "topologyManagerScope",
	"registry-qps": "registryPullQPS", "registry-burst": "registryBurst", "kube-api-qps": "kubeAPIQPS", "kube-api-burst": "kubeAPIBurst",
	"event-qps": "eventRecordQPS", "event-burst": "eventBurst",
}

// ReadBottlerocket takes the plain form of the TOML.
func ReadBottlerocket(document any, node Node) *Settings {
	s := &Settings{node: node, kubelet: map[string]option{}}
	s.compare(nil, upstream.BottlerocketSettings.Shape(), document, "")
	setting := func(keys ...string) option {
		path := slices.Concat(fault.At("settings"), keys)
		return option{path, shape.At(document, path...)}
	}
	for key, name := range kubeletOptionOf {
		if given := setting("kubernetes", key); given.value != nil {
			s.kubelet[name] = given
		}
	}
	labels := setting("kubernetes", "node-labels")
	for _, key := range sortedKeys(labels.entries()) {
		s.checkLabel(labels.at(key), key, labels.entries()[key])
	}
	s.checkBottlerocketTaints(setting("kubernetes", "node-taints"))
	s.checkChoice(setting("kernel", "lockdown"), "none", "integrity", "confidentiality")
	for _, section := range []string{"bootstrap-containers", "bootstrap-commands"} {
		entries, _ := setting(section).value.(map[string]any)
		for _, name := range sortedKeys(entries) {
			s.checkChoice(setting(section, name, "mode"), "off", "once", "always")
		}
	}
	s.checkHostContainers(setting("host-containers"))
	if plugins := setting("kubelet-device-plugins"); plugins.value != nil && node.NoNvidia {
		s.Faults.Add(plugins.path, "", "is known only to the image for NVIDIA's GPUs, and these nodes have none", "remove it")
	}
	s.checkKubelet()
	return s
}

// checkHostContainers finds a misspelt name, which makes a new container that has no image.
func (s *Settings) checkHostContainers(containers option) {
	builtIn := []string{"admin", "control"}
	byName, _ := containers.value.(map[string]any)
	for _, name := range sortedKeys(byName) {
		if fields, isTable := byName[name].(map[string]any); isTable && fields["source"] == nil && !slices.Contains(builtIn, name) {
			s.Faults.Warn(containers.at(name), "", "is a host container of your own with no source, which cannot start", "give it a source, or name admin or control")
		}
	}
}

// checkBottlerocketTaints takes one "value:Effect" for a key, or a list of them.
func (s *Settings) checkBottlerocketTaints(taints option) {
	byKey, isTable := taints.value.(map[string]any)
	if _, isList := taints.value.([]any); isList {
		s.Faults.Add(taints.path, "", "is a list, not a table", `write key = ["value:NoSchedule"] under [settings.kubernetes.node-taints]`)
	}
	if !isTable {
		return
	}
	for _, key := range sortedKeys(byKey) {
		items, isList := byKey[key].([]any)
		if !isList {
			items = []any{byKey[key]}
		}
		for _, item := range items {
			if _, nested := item.(map[string]any); nested {
				s.Faults.Add(taints.at(key), "", "is a table, not a taint", "put quotes around a key that holds dots")
			} else if text, isText := item.(string); isText {
				value, effect, _ := strings.Cut(text, ":")
				if !check.LabelKey.Matches(key) || value != "" && !check.LabelValue.Matches(value) || !slices.Contains(taintEffects, effect) {
					s.Faults.Add(taints.at(key), text, "is not a taint", `write "value:NoSchedule", or ":NoSchedule" for no value; the effects are `+strings.Join(taintEffects, ", "))
				}
			}
		}
	}
}
