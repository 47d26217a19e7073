package protection_test

import (
	"slices"
	"strings"
	"testing"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"

	"github.com/drydock/drydock/internal/ops/protection"
)

func TestOnlyOurVolumesAndClaimsAreKept(t *testing.T) {
	volume := func(name, class string, phase core.PersistentVolumePhase) *core.PersistentVolume {
		return &core.PersistentVolume{
			ObjectMeta: metav1.ObjectMeta{Name: name}, Status: core.PersistentVolumeStatus{Phase: phase},
			Spec: core.PersistentVolumeSpec{StorageClassName: class, PersistentVolumeReclaimPolicy: core.PersistentVolumeReclaimDelete},
		}
	}
	claim := func(name, release, policy string) *core.PersistentVolumeClaim {
		return &core.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "apps", Name: name, Annotations: map[string]string{
			"meta.helm.sh/release-namespace": "apps", "meta.helm.sh/release-name": release, "helm.sh/resource-policy": policy,
		}}}
	}
	for class, want := range map[string][]string{"gp3": {"bound", "ours"}, "": {"ours"}} {
		api := fake.NewSimpleClientset(
			volume("bound", "gp3", core.VolumeBound), volume("going", "gp3", core.VolumeReleased), volume("scratch", "fast", core.VolumeBound), volume("static", "", core.VolumeBound),
			claim("ours", "db", ""), claim("decided", "db", "delete"), claim("theirs", "other", ""), claim("by-hand", "", ""),
		)
		var out strings.Builder
		for range 2 { // the second finds nothing to do, which shows that the first has done it
			if err := protection.KeepVolumes(t.Context(), api, class, []string{"apps/db"}, &out); err != nil {
				t.Fatal(err)
			}
		}
		var patched []string
		for _, action := range api.Actions() {
			if patch, ok := action.(clienttesting.PatchAction); ok {
				patched = append(patched, patch.GetName())
			}
		}
		if !slices.Equal(patched, want) || strings.Contains(out.String(), "bound now outlives its claim, and is billed") != (class != "") {
			t.Errorf("for the class %q it changed %v, and said %q", class, patched, out.String())
		}
	}
}
