// Package nodesettings reads what a node is told at boot: nodeadm's NodeConfig, Bottlerocket's TOML, and the kubelet's options in either.
package nodesettings

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/shape"
)

// Node is what is known of the machines. A number that is not known is 0.
type Node struct {
	// Minor is the Kubernetes minor version.
	Minor int
	// Type names the instance type with the least memory.
	Type                      string
	VCPUs, MemoryMiB, DiskGiB int
	// NoNvidia says that the image is surely not one for NVIDIA's GPUs.
	NoNvidia bool
}

// Settings is a node's settings, once they are read.
type Settings struct {
	Faults fault.List
	node   Node
	// kubelet holds its options by their names in KubeletConfiguration, however they were given.
	kubelet map[string]option
}

// option is a plain value, and the place where it was written.
type option struct {
	path  fault.Path
	value any
}

func (o option) at(key string) fault.Path { return append(slices.Clone(o.path), key) }

// entries returns those of a map that are text.
func (o option) entries() map[string]string {
	object, _ := o.value.(map[string]any)
	texts := map[string]string{}
	for key, value := range object {
		if text, isText := value.(string); isText {
			texts[key] = text
		}
	}
	return texts
}

// MaxPods returns the limit of pods that the settings give, and where they give it.
func (s *Settings) MaxPods() (int, fault.Path) {
	pods, _ := s.kubelet["maxPods"].value.(float64)
	return int(pods), s.kubelet["maxPods"].path
}

// compare reports a document's mismatches. A reader that ignores unknown keys fails on none of them.
func (s *Settings) compare(path fault.Path, wanted *shape.Shape, document any, ignoredBy string) {
	for _, m := range wanted.Check(document) {
		m.Path, m.Warning = slices.Concat(path, m.Path), m.MayBeNew()
		if ignoredBy != "" && (m.Cause == shape.UnknownKey || m.Cause == shape.MisspeltKey) {
			m.Problem, m.Warning = m.Problem+", so "+ignoredBy+" ignores it", true
		}
		s.Faults = append(s.Faults, m.Fault)
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
