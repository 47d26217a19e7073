package check

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
)

const (
	dnsLabel  = `[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?`
	labelText = `[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?`
)

// The formats of Kubernetes' names.
var (
	Namespace      = NewFormat(dnsLabel, "a valid namespace", "use up to 63 lower-case letters, digits and -")
	ServiceAccount = NewFormat(dnsLabel, "a valid service account", "use up to 63 lower-case letters, digits and -")
	Registry       = NewFormat(`[a-z0-9][a-z0-9.-]*(:\d+)?(/[a-z0-9][a-z0-9._-]*)*`, "a registry with an optional path", "write it like registry.example.com/mirror, without https:// or a final /")
	LabelKey       = NewFormat(`(`+dnsLabel+`(\.`+dnsLabel+`)*/)?`+labelText, "a valid Kubernetes key", "use up to 63 letters, digits, - _ and ., after an optional prefix such as example.com/")
	LabelValue     = NewFormat(labelText, "a valid Kubernetes label value", "use up to 63 letters, digits, - _ and ., starting and ending with a letter or digit")
)

// Labels reports labels that Kubernetes refuses.
func Labels(faults *fault.List, path fault.Path, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		keyPath := append(slices.Clone(path), key)
		LabelKey.Require(faults, keyPath, key)
		LabelValue.Check(faults, keyPath, labels[key])
	}
}

// BuiltInNamespaces lists the namespaces that every cluster has.
func BuiltInNamespaces() []string {
	return []string{"default", "kube-node-lease", "kube-public", "kube-system"}
}
