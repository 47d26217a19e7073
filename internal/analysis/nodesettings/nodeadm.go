package nodesettings

import (
	"maps"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

const nodeConfigVersion = "node.eks.aws/v1alpha1"

// nodeadm gives the kubelet a graceful shutdown from this minor version on.
const gracefulSince = 34

// ReadNodeConfigs takes plain documents in the order in which nodeadm merges them.
func ReadNodeConfigs(configs []any, node Node) *Settings {
	s := &Settings{node: node, kubelet: map[string]option{
		"systemReservedCgroup": {value: "/system"}, "kubeReservedCgroup": {value: "/runtime"}, "serializeImagePulls": {value: false},
	}}
	if node.Minor == 0 || node.Minor >= gracefulSince {
		s.kubelet["shutdownGracePeriod"], s.kubelet["shutdownGracePeriodCriticalPods"] = option{value: "150s"}, option{value: "30s"}
	}
	for _, config := range configs {
		s.readNodeConfig(withoutNulls(config))
	}
	for _, config := range configs { // flags win over any document
		flags, _ := shape.At(config, "spec", "kubelet", "flags").([]any)
		s.readFlags(fault.At("spec", "kubelet", "flags"), flags)
	}
	s.checkKubelet()
	return s
}

func (s *Settings) readNodeConfig(config any) {
	s.compare(nil, upstream.NodeConfig.Shape(), config, "nodeadm")
	if version, given := shape.At(config, "apiVersion").(string); given && version != nodeConfigVersion {
		s.Faults.Warn(fault.At("apiVersion"), version, "is not a version that nodeadm is known to read", "write "+nodeConfigVersion)
	}
	if text, given := shape.At(config, "spec", "containerd", "config").(string); given {
		var table map[string]any
		if err := toml.Unmarshal([]byte(text), &table); err != nil {
			s.Faults.Add(fault.At("spec", "containerd", "config"), "", "is not TOML ("+strings.TrimPrefix(err.Error(), "toml: ")+")", "write it as in containerd's config.toml")
		}
	}
	path := fault.At("spec", "kubelet", "config")
	options, _ := shape.At(config, path...).(map[string]any)
	s.compare(path, upstream.KubeletConfiguration.Shape(), options, "the kubelet")
	for name, value := range options {
		s.kubelet[name] = option{fault.At("spec", "kubelet", "config", name), value}
	}
}

// withoutNulls drops keys with no value, which Go's decoders take as not given.
func withoutNulls(value any) any {
	object, isObject := value.(map[string]any)
	if !isObject {
		return value
	}
	object = maps.Clone(object)
	for key, inner := range object {
		if object[key] = withoutNulls(inner); inner == nil {
			delete(object, key)
		}
	}
	return object
}
