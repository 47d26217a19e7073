package upstream

import (
	_ "embed"

	"github.com/drydock/drydock/internal/catalog/shape"
)

var (
	//go:embed tables/kubernetes-apis.txt
	kubernetesAPIs table[Span]
	//go:embed tables/kubelet-flags.txt
	kubeletFlags table[KubeletFlag]
	//go:embed tables/feature-gates.txt
	featureGates table[Span]
	//go:embed tables/node-settings.txt
	nodeSettings table[*shape.Shape]
)

// Span gives the Kubernetes minor versions that have something. Since is 0 if the oldest
// that was read has it, and Until, the last that has it, is 0 if the newest does.
type Span struct {
	Since int `json:"since,omitempty"`
	Until int `json:"until,omitempty"`
}

// Has reports whether a minor version is in the span.
func (s Span) Has(minor int) bool { return minor >= s.Since && (s.Until == 0 || minor <= s.Until) }

// KubernetesAPIs lists Kubernetes' own kinds, past and present, written like "policy/v1 PodDisruptionBudget".
func KubernetesAPIs() []string { return kubernetesAPIs.keys() }

// KubernetesAPI returns the versions of Kubernetes that have an entry of KubernetesAPIs.
func KubernetesAPI(api string) (Span, bool) { return kubernetesAPIs.row(api) }

// KubeletFlag is a flag of the kubelet.
type KubeletFlag struct {
	Span
	// Value is the Go type of its value, such as Int32, Bool or Duration. It is empty for any other.
	Value string `json:"value,omitempty"`
}

// KubeletFlagNames lists the flags, past and present, without their dashes.
func KubeletFlagNames() []string { return kubeletFlags.keys() }

// KubeletFlagOf returns a flag.
func KubeletFlagOf(name string) (KubeletFlag, bool) { return kubeletFlags.row(name) }

// FeatureGates lists Kubernetes' feature gates, past and present.
func FeatureGates() []string { return featureGates.keys() }

// FeatureGate returns the versions of Kubernetes that know a gate.
func FeatureGate(name string) (Span, bool) { return featureGates.row(name) }

// NodeSettings names a document that a node reads at boot.
type NodeSettings string

// The documents.
const (
	KubeletConfiguration NodeSettings = "KubeletConfiguration"
	NodeConfig           NodeSettings = "NodeConfig"
	BottlerocketSettings NodeSettings = "Bottlerocket"
)

// Shape returns the document's keys and types.
func (n NodeSettings) Shape() *shape.Shape {
	s, _ := nodeSettings.row(string(n))
	return s
}

// NewestKubernetes is the newest minor version that the tables know.
func NewestKubernetes() (minor int) {
	for _, api := range KubernetesAPIs() {
		span, _ := KubernetesAPI(api)
		minor = max(minor, span.Since)
	}
	return minor
}
