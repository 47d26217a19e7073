package simulator

import (
	"testing"

	core "k8s.io/api/core/v1"
	storage "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
)

func TestAVolumeGoesWithItsClaimIfItsClassSaysSo(t *testing.T) {
	const driver = "disks.example.com"
	for policy, left := range map[core.PersistentVolumeReclaimPolicy]int{core.PersistentVolumeReclaimDelete: 0, core.PersistentVolumeReclaimRetain: 1} {
		t.Run(string(policy), func(t *testing.T) {
			ctx, api := t.Context(), fake.NewSimpleClientset(
				&storage.CSIDriver{ObjectMeta: metav1.ObjectMeta{Name: driver}},
				&storage.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "disks"}, Provisioner: driver, ReclaimPolicy: &policy},
				&core.PersistentVolumeClaim{
					ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "db", UID: "1", Annotations: map[string]string{"volume.kubernetes.io/storage-provisioner": driver}},
					Spec:       core.PersistentVolumeClaimSpec{StorageClassName: new("disks")},
				})
			sync := func() []core.PersistentVolume {
				if err := (&Simulator{Kubernetes: api}).syncVolumes(ctx); err != nil {
					t.Fatal(err)
				}
				volumes, err := api.CoreV1().PersistentVolumes().List(ctx, metav1.ListOptions{})
				if err != nil {
					t.Fatal(err)
				}
				return volumes.Items
			}
			volumes := sync()
			if len(volumes) != 1 || volumes[0].Spec.PersistentVolumeReclaimPolicy != policy {
				t.Fatalf("the claim got %v", volumes)
			}
			if err := api.CoreV1().PersistentVolumeClaims("a").Delete(ctx, "db", metav1.DeleteOptions{}); err != nil {
				t.Fatal(err)
			}
			volumes[0].Status.Phase = core.VolumeReleased
			if _, err := api.CoreV1().PersistentVolumes().UpdateStatus(ctx, &volumes[0], metav1.UpdateOptions{}); err != nil {
				t.Fatal(err)
			}
			if volumes = sync(); len(volumes) != left {
				t.Errorf("%d volumes are left, not %d", len(volumes), left)
			}
		})
	}
}
