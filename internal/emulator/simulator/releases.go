package simulator

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// releaseAnnotation is Helm's mark on what it makes.
const releaseAnnotation = "meta.helm.sh/release-name"

// releases names the Helm releases that have one of the statuses, which are separated by commas.
func (s *Simulator) releases(ctx context.Context, statuses string) (names []string, _ error) {
	records, err := s.Kubernetes.CoreV1().Secrets(metav1.NamespaceAll).List(ctx, metav1.ListOptions{LabelSelector: "owner=helm,status in (" + statuses + ")"})
	if err != nil {
		return nil, err
	}
	for _, record := range records.Items {
		names = append(names, record.Labels["name"])
	}
	return names, nil
}

// hasRelease looks for an installed release whose name holds the text.
func (s *Simulator) hasRelease(ctx context.Context, text string) (bool, error) {
	names, err := s.releases(ctx, "deployed")
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, text) }), err
}
