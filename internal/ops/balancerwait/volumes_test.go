package balancerwait

import (
	"strings"
	"testing"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/fake"
	clienttesting "k8s.io/client-go/testing"
)

func TestWaitsOnlyForVolumesThatTheDriverWillDelete(t *testing.T) {
	volume := func(name, driver string, policy core.PersistentVolumeReclaimPolicy) *core.PersistentVolume {
		return &core.PersistentVolume{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: core.PersistentVolumeSpec{
			PersistentVolumeReclaimPolicy: policy, ClaimRef: &core.ObjectReference{Namespace: "apps", Name: name, UID: types.UID(name)},
			PersistentVolumeSource: core.PersistentVolumeSource{CSI: &core.CSIPersistentVolumeSource{Driver: driver}},
		}}
	}
	api := fake.NewClientset(
		volume("gone", ebsDriver, "Delete"), volume("retained", ebsDriver, "Retain"), volume("foreign", "efs.csi.aws.com", "Delete"),
		volume("used", ebsDriver, "Delete"), &core.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "apps", Name: "used", UID: "used"}},
	)
	looks := 0
	api.PrependReactor("list", "persistentvolumes", func(action clienttesting.Action) (bool, runtime.Object, error) {
		if looks++; looks == 3 {
			return false, nil, api.Tracker().Delete(action.GetResource(), "", "gone")
		}
		return false, nil, nil
	})
	var out strings.Builder
	if err := WaitForVolumes(t.Context(), api.CoreV1(), 0, &out); err != nil || looks != 3 || out.String() != "Waiting for the volumes of claim apps/gone\n" {
		t.Errorf("after %d looks: %v, %q", looks, err, out.String())
	}
}
