package balancerwait

import (
	"context"
	"io"
	"slices"
	"time"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/drydock/drydock/internal/synth/hook"
)

const ebsDriver = "ebs.csi.aws.com"

// ConnectForVolumes is Connect for WaitForVolumes, which reads more than metadata.
func ConnectForVolumes(input hook.Volumes) (corev1.CoreV1Interface, error) {
	config, err := RestConfig(hook.Wait(input))
	if err != nil {
		return nil, err
	}
	return corev1.NewForConfig(config)
}

// WaitForVolumes returns once the EBS driver has no volume left to delete, looking again after each pause.
func WaitForVolumes(ctx context.Context, api corev1.CoreV1Interface, pause time.Duration, out io.Writer) error {
	return Poll(ctx, "volumes", func() ([]string, error) { return released(ctx, api) }, pause, out)
}

// released names the claims that are gone or going, and whose volumes are to be deleted with them.
func released(ctx context.Context, api corev1.CoreV1Interface) (names []string, _ error) {
	volumes, err := api.PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	claims, err := api.PersistentVolumeClaims(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, volume := range volumes.Items {
		spec := volume.Spec
		if spec.CSI == nil || spec.CSI.Driver != ebsDriver || spec.PersistentVolumeReclaimPolicy != core.PersistentVolumeReclaimDelete ||
			spec.ClaimRef == nil || spec.ClaimRef.UID == "" { // which is only set aside for a claim
			continue
		}
		if !slices.ContainsFunc(claims.Items, func(c core.PersistentVolumeClaim) bool {
			return c.UID == spec.ClaimRef.UID && c.DeletionTimestamp == nil
		}) {
			names = append(names, "claim "+spec.ClaimRef.Namespace+"/"+spec.ClaimRef.Name)
		}
	}
	return names, nil
}
