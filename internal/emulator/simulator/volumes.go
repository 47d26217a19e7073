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

// provisionedBy names the driver to which Kubernetes leaves a volume's deletion.
const provisionedBy = "pv.kubernetes.io/provisioned-by"

// driverNames gives the name of the add-on, which is also that of the release, of each of AWS's CSI drivers.
var driverNames = map[string]string{
	"ebs.csi.aws.com": "aws-ebs-csi-driver", "efs.csi.aws.com": "aws-efs-csi-driver", "fsx.csi.aws.com": "aws-fsx-csi-driver",
}

// syncVolumes does the part of the CSI drivers that are installed.
func (s *Simulator) syncVolumes(ctx context.Context) error {
	return errors.Join(s.provisionVolumes(ctx), s.reclaimVolumes(ctx))
}

// provisionVolumes gives a volume to each claim that Kubernetes has handed to a driver.
func (s *Simulator) provisionVolumes(ctx context.Context) error {
	claims, err := s.Kubernetes.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for _, claim := range claims.Items {
		driver := claim.Annotations["volume.kubernetes.io/storage-provisioner"]
		if driver != "" && claim.Spec.VolumeName == "" && claim.Spec.StorageClassName != nil && s.hasDriver(ctx, driver) {
			errs = append(errs, s.provision(ctx, &claim, driver))
		}
	}
	return errors.Join(errs...)
}

func (s *Simulator) provision(ctx context.Context, claim *core.PersistentVolumeClaim, driver string) error {
	class, err := s.Kubernetes.StorageV1().StorageClasses().Get(ctx, *claim.Spec.StorageClassName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	_, err = s.Kubernetes.CoreV1().PersistentVolumes().Create(ctx, &core.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{
			Name: "pvc-" + string(claim.UID), Labels: map[string]string{ProvisionedLabel: "true"},
			Annotations: map[string]string{provisionedBy: driver},
		},
		Spec: core.PersistentVolumeSpec{
			Capacity: claim.Spec.Resources.Requests, AccessModes: claim.Spec.AccessModes, VolumeMode: claim.Spec.VolumeMode,
			StorageClassName:              class.Name,
			PersistentVolumeReclaimPolicy: *class.ReclaimPolicy, // which the API server defaults
			ClaimRef:                      &core.ObjectReference{Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
			PersistentVolumeSource:        core.PersistentVolumeSource{CSI: &core.CSIPersistentVolumeSource{Driver: driver, VolumeHandle: string(claim.UID)}},
		},
	}, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		return nil
	}
	return err
}

// reclaimVolumes deletes each volume that has lost its claim and whose policy is Delete.
func (s *Simulator) reclaimVolumes(ctx context.Context) error {
	api := s.Kubernetes.CoreV1().PersistentVolumes()
	volumes, err := api.List(ctx, metav1.ListOptions{LabelSelector: ProvisionedLabel})
	if err != nil {
		return err
	}
	var errs []error
	for _, volume := range volumes.Items {
		if volume.Status.Phase == core.VolumeReleased && volume.Spec.PersistentVolumeReclaimPolicy == core.PersistentVolumeReclaimDelete &&
			s.hasDriver(ctx, volume.Annotations[provisionedBy]) {
			errs = append(errs, api.Delete(ctx, volume.Name, metav1.DeleteOptions{}))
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
