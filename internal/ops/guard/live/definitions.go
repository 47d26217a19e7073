package live

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/sys/kubeclient"
)

var definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}

func (c *cluster) CustomResources(ctx context.Context, release string) (made []guard.Object, _ error) {
	going, err := c.definitionsOf(ctx, release)
	if len(going) == 0 {
		return nil, err
	}
	lists, err := c.api.Discovery().ServerPreferredResources()
	if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
		return nil, err
	}
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		for _, resource := range list.APIResources {
			if !slices.Contains(going, resource.Name+"."+version.Group) {
				continue
			}
			listed, err := c.metadata.Resource(version.WithResource(resource.Name)).List(ctx, metav1.ListOptions{})
			if err != nil {
				return nil, err
			}
			for _, item := range listed.Items {
				if !(object{resource.Kind, item.ObjectMeta}).automatic() {
					made = append(made, guard.Object{Kind: resource.Kind, Namespace: item.Namespace, Name: item.Name, Release: kubeclient.Release(item.ObjectMeta)})
				}
			}
		}
	}
	return made, nil
}

// definitionsOf names those that an uninstall deletes. The ones in a chart's crds folder belong to no release.
func (c *cluster) definitionsOf(ctx context.Context, release string) (names []string, _ error) {
	listed, err := c.metadata.Resource(definitions).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, definition := range listed.Items {
		if kubeclient.Release(definition.ObjectMeta) == release && definition.Annotations["helm.sh/resource-policy"] != "keep" {
			names = append(names, definition.Name)
		}
	}
	return names, nil
}
