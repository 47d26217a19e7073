package readback

import (
	"slices"
	"testing"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/emulator/stage"
)

func TestAProvisionedVolumeIsKeptAndNotLeftOver(t *testing.T) {
	claim := core.PersistentVolumeSpec{ClaimRef: &core.ObjectReference{Namespace: "a", Name: "db"}}
	s := &stage.Stage{Kubernetes: fake.NewSimpleClientset(
		&core.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "pvc-1", Labels: map[string]string{simulator.ProvisionedLabel: "true"}}, Spec: claim},
		&core.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: "terraforms"}, Spec: claim},
	)}
	if kept, err := KeptVolumes(t.Context(), s); err != nil || !slices.Equal(kept, []string{"a/db"}) {
		t.Errorf("%v are kept: %v", kept, err)
	}
	var left tally
	if listKubernetes(t.Context(), &left, s); !slices.Equal(left.found, Inventory{"PersistentVolume terraforms"}) {
		t.Errorf("%v are left over: %v", left.found, left.err)
	}
}
