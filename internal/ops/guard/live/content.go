package live

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/sys/kubeclient"
)

type object struct {
	kind string
	metav1.ObjectMeta
}

type objects []object

// derivedKinds are records of other objects.
var derivedKinds = []string{"Endpoints", "EndpointSlice", "Event", "Lease"}

// objects lists everything in a namespace that could be deleted with it.
func (c *cluster) objects(ctx context.Context, namespace string) (all objects, _ error) {
	lists, err := c.api.Discovery().ServerPreferredNamespacedResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) { // an aggregated API that is down, such as metrics
		return nil, err
	}
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, lists) {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		for _, resource := range list.APIResources {
			if slices.Contains(derivedKinds, resource.Kind) {
				continue
			}
			listed, err := c.metadata.Resource(version.WithResource(resource.Name)).Namespace(namespace).List(ctx, metav1.ListOptions{})
			if err != nil {
				return nil, err
			}
			for _, item := range listed.Items {
				all = append(all, object{resource.Kind, item.ObjectMeta})
			}
		}
	}
	return all, nil
}

// releaseOf follows an object's owners to a release.
func (all objects) releaseOf(meta metav1.ObjectMeta) string {
	for range len(all) + 1 { // which ends a cycle of owners
		if release := kubeclient.Release(meta); release != "" || len(meta.OwnerReferences) == 0 {
			return release
		}
		owner := slices.IndexFunc(all, func(o object) bool { return o.UID == meta.OwnerReferences[0].UID })
		if owner < 0 {
			break
		}
		meta = all[owner].ObjectMeta
	}
	return ""
}

func (c *cluster) Content(ctx context.Context, namespace string) (content []guard.Object, _ error) {
	all, err := c.objects(ctx, namespace)
	for _, o := range all {
		if !o.automatic() {
			content = append(content, guard.Object{Kind: o.kind, Namespace: namespace, Name: o.Name, Release: all.releaseOf(o.ObjectMeta)})
		}
	}
	// Claims first, since a message names only a few.
	slices.SortStableFunc(content, func(a, b guard.Object) int { return rank(a) - rank(b) })
	return content, err
}

func rank(o guard.Object) int {
	if o.Kind == "PersistentVolumeClaim" {
		return 0
	}
	return 1
}

// automatic reports whether a controller made the object, and would make it again.
func (o object) automatic() bool {
	switch {
	case o.DeletionTimestamp != nil:
		return true
	case o.kind == "PersistentVolumeClaim":
		return false
	case len(o.OwnerReferences) > 0, o.Annotations["helm.sh/hook"] != "":
		return true
	case o.kind == "ServiceAccount":
		return o.Name == "default"
	case o.kind == "ConfigMap":
		return o.Name == "kube-root-ca.crt" || strings.HasPrefix(o.Name, "istio-") && (strings.Contains(o.Name, "-ca-") || strings.HasSuffix(o.Name, "leader") ||
			strings.HasSuffix(o.Name, "election"))
	default:
		return o.kind == "Secret" && o.Name == "istio-ca-secret"
	}
}
