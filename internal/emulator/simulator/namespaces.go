package simulator

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
)

// incidental are the resources that a namespace holds when nothing is installed in it.
var incidental = []string{"serviceaccounts", "configmaps", "events"}

// syncNamespaces ends the deletion of each namespace that is already empty, for which Kubernetes's controller
// would first wait five seconds. Any other is left to that controller, so one that would be stuck still is.
func (s *Simulator) syncNamespaces(ctx context.Context) error {
	namespaces := s.Kubernetes.CoreV1().Namespaces()
	deleted, err := namespaces.List(ctx, metav1.ListOptions{FieldSelector: "status.phase=" + string(corev1.NamespaceTerminating)})
	if err != nil {
		return err
	}
	for _, namespace := range deleted.Items {
		if !slices.Equal(namespace.Spec.Finalizers, []corev1.FinalizerName{corev1.FinalizerKubernetes}) {
			continue
		}
		held, err := s.resourcesIn(ctx, namespace.Name)
		if err != nil {
			return err
		}
		if held.inUse {
			continue
		}
		for _, resource := range held.incidental {
			if err := s.Metadata.Resource(resource).Namespace(namespace.Name).DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}); err != nil {
				return err
			}
		}
		namespace.Spec.Finalizers = nil
		if _, err := namespaces.Finalize(ctx, &namespace, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}

// contents says what a namespace holds.
type contents struct {
	incidental []schema.GroupVersionResource
	// inUse is set if it holds anything else, or anything with a finalizer.
	inUse bool
}

func (s *Simulator) resourcesIn(ctx context.Context, namespace string) (held contents, _ error) {
	lists, err := s.Kubernetes.Discovery().ServerPreferredNamespacedResources()
	if err != nil {
		return held, err // an API that does not answer holds the controller up too
	}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, lists))
	if err != nil {
		return held, err
	}
	for resource := range resources {
		objects, err := s.Metadata.Resource(resource).Namespace(namespace).List(ctx, metav1.ListOptions{})
		if err != nil {
			return held, err
		}
		if len(objects.Items) == 0 {
			continue
		}
		finalized := slices.ContainsFunc(objects.Items, func(object metav1.PartialObjectMetadata) bool { return len(object.Finalizers) > 0 })
		if finalized || !slices.Contains(incidental, resource.Resource) {
			return contents{inUse: true}, nil
		}
		held.incidental = append(held.incidental, resource)
	}
	return held, nil
}
