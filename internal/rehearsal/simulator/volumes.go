package simulator

import (
	"context"
	"errors"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ProvisionedLabel marks a volume that a claim was given, and that Terraform does not know.
const ProvisionedLabel = "rehearsal.drydock.invalid/provisioned"

// driverNames gives the name of the add-on, which is also that of the release, of each of AWS's CSI drivers.
var driverNames = map[string]string{
	"ebs.csi.aws.com": "aws-ebs-csi-driver", "efs.csi.aws.com": "aws-efs-csi-driver", "fsx.csi.aws.com": "aws-fsx-csi-driver",
}

// syncVolumes gives a volume to each claim that Kubernetes has handed to an installed driver.
func (s *Simulator) syncVolumes(ctx context.Context) error {
	claims, err := s.Kubernetes.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for _, claim := range claims.Items {
		driver := claim.Annotations["volume.kubernetes.io/storage-provisioner"]
		if driver == "" || claim.Spec.VolumeName != "" || claim.Spec.StorageClassName == nil || !s.hasDriver(ctx, driver) {
			continue
		}
		_, err := s.Kubernetes.CoreV1().PersistentVolumes().Create(ctx, &core.PersistentVolume{
			ObjectMeta: metav1.ObjectMeta{Name: "pvc-" + string(claim.UID), Labels: map[string]string{ProvisionedLabel: "true"}},
			Spec: core.PersistentVolumeSpec{
				Capacity: claim.Spec.Resources.Requests, AccessModes: claim.Spec.AccessModes, VolumeMode: claim.Spec.VolumeMode,
				StorageClassName:       *claim.Spec.StorageClassName,
				ClaimRef:               &core.ObjectReference{Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
				PersistentVolumeSource: core.PersistentVolumeSource{CSI: &core.CSIPersistentVolumeSource{Driver: driver, VolumeHandle: string(claim.UID)}},
			},
		}, metav1.CreateOptions{})
		if !apierrors.IsAlreadyExists(err) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// hasDriver takes a failed look-up for a no, since it is asked again at the next round.
func (s *Simulator) hasDriver(ctx context.Context, driver string) bool {
	if _, err := s.Kubernetes.StorageV1().CSIDrivers().Get(ctx, driver, metav1.GetOptions{}); err == nil {
		return true
	}
	name, ofAWS := driverNames[driver]
	if !ofAWS {
		return false
	}
	controllers, err := s.Kubernetes.AppsV1().Deployments(metav1.NamespaceSystem).List(ctx, ofAddon(name))
	released, _ := s.hasRelease(ctx, name)
	return released || err == nil && len(controllers.Items) > 0
}
