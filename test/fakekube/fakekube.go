// Package fakekube adds to client-go's fake the discovery that it leaves out.
package fakekube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes/fake"
)

// Discoverable is a cluster whose namespaced resources can all be listed and deleted.
type Discoverable struct {
	*fake.Clientset
	// Kinds holds the kind of each resource of the core group, by its name.
	Kinds map[string]string
}

// Discovery prefers the resources in Kinds.
func (d Discoverable) Discovery() discovery.DiscoveryInterfaces {
	return preferring{d.Clientset.Discovery(), d.Kinds}
}

type preferring struct {
	discovery.DiscoveryInterfaces
	kinds map[string]string
}

func (p preferring) ServerPreferredNamespacedResources() ([]*metav1.APIResourceList, error) {
	list := &metav1.APIResourceList{GroupVersion: "v1"}
	for name, kind := range p.kinds {
		list.APIResources = append(list.APIResources, metav1.APIResource{Name: name, Kind: kind, Verbs: []string{"list", "delete"}})
	}
	return []*metav1.APIResourceList{list}, nil
}
