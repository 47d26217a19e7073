package simulator

import (
	"slices"
	"testing"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	metadatafake "k8s.io/client-go/metadata/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/drydock/drydock/test/fakekube"
)

func TestOnlyAnEmptyNamespaceGoesAtOnce(t *testing.T) {
	for name, c := range map[string]struct {
		kind               string
		objectFinalizers   []string
		namespaceFinalizer core.FinalizerName
		goes               bool
	}{
		"with what every namespace has":    {"ConfigMap", nil, core.FinalizerKubernetes, true},
		"with anything else":               {"Secret", nil, core.FinalizerKubernetes, false},
		"with an object's finalizer":       {"ConfigMap", []string{"example.com/hold"}, core.FinalizerKubernetes, false},
		"with another controller's demand": {"ConfigMap", nil, "example.com/hold", false},
	} {
		t.Run(name, func(t *testing.T) {
			api := fake.NewSimpleClientset(&core.Namespace{
				ObjectMeta: metav1.ObjectMeta{Name: "a"},
				Spec:       core.NamespaceSpec{Finalizers: []core.FinalizerName{c.namespaceFinalizer}},
				Status:     core.NamespaceStatus{Phase: core.NamespaceTerminating},
			})
			api.PrependReactor("create", "namespaces", func(clienttesting.Action) (bool, runtime.Object, error) { return true, nil, nil })
			scheme := metadatafake.NewTestScheme()
			if err := metav1.AddMetaToScheme(scheme); err != nil {
				t.Fatal(err)
			}
			objects := metadatafake.NewSimpleMetadataClient(scheme, &metav1.PartialObjectMetadata{
				TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: c.kind},
				ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "one", Finalizers: c.objectFinalizers},
			})
			cluster := fakekube.Discoverable{Clientset: api, Kinds: map[string]string{"configmaps": "ConfigMap", "secrets": "Secret"}}
			if err := (&Simulator{Kubernetes: cluster, Metadata: objects}).syncNamespaces(t.Context()); err != nil {
				t.Fatal(err)
			}
			gone := slices.ContainsFunc(api.Actions(), func(action clienttesting.Action) bool { return action.GetSubresource() == "finalize" })
			emptied := slices.ContainsFunc(objects.Actions(), func(action clienttesting.Action) bool { return action.GetVerb() == "delete-collection" })
			if gone != c.goes || emptied != c.goes {
				t.Errorf("finalized: %v, emptied: %v", gone, emptied)
			}
		})
	}
}
