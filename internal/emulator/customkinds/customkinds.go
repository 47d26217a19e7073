// Package customkinds defines, with no schema, the Kubernetes kinds that a chart or a part of EKS would bring.
package customkinds

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a custom kind.
type Kind struct {
	Group, Name string
	ClusterWide bool
}

// versions are all served, since which a chart has depends on its release.
var versions = []string{"v1", "v2", "v1beta1", "v1beta2", "v1alpha1", "v1alpha2", "v1alpha3", "v1alpha5"}

// Plural names the kind in a URL.
func (k Kind) Plural() string {
	name := strings.ToLower(k.Name)
	switch stem, endsInY := strings.CutSuffix(name, "y"); {
	case endsInY && !strings.HasSuffix(stem, "a") && !strings.HasSuffix(stem, "e"):
		return stem + "ies"
	case strings.HasSuffix(name, "params"):
		return name
	case strings.HasSuffix(name, "s"):
		return name + "es"
	}
	return name + "s"
}

// Definition returns the CustomResourceDefinition, in YAML.
func (k Kind) Definition() string {
	scope := "Namespaced"
	if k.ClusterWide {
		scope = "Cluster"
	}
	var text strings.Builder
	// Kubernetes wants the annotation in a group of its own, such as the Gateway API's.
	fmt.Fprintf(&text, "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"+
		"metadata: {name: %s.%s, annotations: {api-approved.kubernetes.io: unapproved}}\n"+
		"spec:\n  group: %[2]s\n  scope: %[3]s\n  names: {kind: %[4]s, plural: %[1]s}\n  versions:\n", k.Plural(), k.Group, scope, k.Name)
	for i, version := range versions {
		fmt.Fprintf(&text, "    - {name: %s, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n", version, i == 0)
	}
	return text.String()
}

// Of lists the kinds that are known to come with a chart, given by its name, or with one of EKS's parts.
func Of(source string) []Kind { return bySource[source] }

// Known reports whether some chart or part is known to bring a kind.
func Known(kind Kind) bool {
	for _, kinds := range bySource {
		if slices.ContainsFunc(kinds, func(k Kind) bool { return k.Group == kind.Group && k.Name == kind.Name }) {
			return true
		}
	}
	return false
}
