package karpenternodes

import (
	"io"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic/fake"
	clienttesting "k8s.io/client-go/testing"
)

func TestItWaitsForKarpentersClaimsAndLeavesAutoModes(t *testing.T) {
	lists := map[schema.GroupVersionResource]string{}
	for _, k := range kinds {
		lists[k.GroupVersionResource] = k.Resource + "List"
	}
	client := fake.NewSimpleDynamicClientWithCustomListKinds(runtime.NewScheme(), lists)
	add := func(k kind, name, group string) {
		object := &unstructured.Unstructured{}
		object.SetName(name)
		if k.classGroup != nil {
			_ = unstructured.SetNestedField(object.Object, group, k.classGroup...)
		}
		if err := client.Tracker().Create(k.GroupVersionResource, object, ""); err != nil {
			t.Fatal(err)
		}
	}
	add(kinds[0], "pool", ownGroup)
	add(kinds[0], "auto", "eks.amazonaws.com")
	add(kinds[1], "claim", ownGroup)
	add(kinds[1], "auto-claim", "eks.amazonaws.com")
	add(kinds[2], "class", "")
	var deleted []string
	client.PrependReactor("delete", "*", func(action clienttesting.Action) (bool, runtime.Object, error) {
		name := action.(clienttesting.DeleteAction).GetName()
		draining := name == "claim" && !slices.Contains(deleted, name)
		deleted = append(deleted, name)
		return draining, nil, nil
	})
	if err := Remove(t.Context(), client, 0, io.Discard); err != nil || !slices.Equal(deleted, []string{"pool", "claim", "class", "claim"}) {
		t.Errorf("it has deleted %v: %v", deleted, err)
	}
}
