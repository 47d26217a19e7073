// Package protection changes what keeps data alive outside Terraform's reach.
package protection

import (
	"context"
	"fmt"
	"io"
	"slices"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/drydock/drydock/internal/sys/clientset"
	"github.com/drydock/drydock/internal/sys/kubeclient"
)

const helmPolicy = "helm.sh/resource-policy"

// KeepVolumes makes the volumes of a class outlive their claims, and the claims of the releases outlive an upgrade that drops them.
func KeepVolumes(ctx context.Context, api clientset.Interface, class string, releases []string, out io.Writer) error {
	volumes, err := api.CoreV1().PersistentVolumes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, volume := range volumes.Items {
		spec := volume.Spec
		if class == "" || spec.StorageClassName != class || spec.PersistentVolumeReclaimPolicy != core.PersistentVolumeReclaimDelete || volume.Status.Phase != core.VolumeBound {
			continue
		}
		const patch = `{"spec": {"persistentVolumeReclaimPolicy": "Retain"}}`
		if _, err := api.CoreV1().PersistentVolumes().Patch(ctx, volume.Name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}); err != nil {
			return err
		}
		fmt.Fprintf(out, "The volume %s now outlives its claim, and is billed until you delete it\n", volume.Name)
	}
	claims, err := api.CoreV1().PersistentVolumeClaims(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, claim := range claims.Items {
		if !slices.Contains(releases, kubeclient.Release(claim.ObjectMeta)) || claim.Annotations[helmPolicy] != "" {
			continue
		}
		// An upgrade reads this from the live object. An uninstall does not, and the guard judges that.
		const patch = `{"metadata": {"annotations": {"` + helmPolicy + `": "keep"}}}`
		if _, err := api.CoreV1().PersistentVolumeClaims(claim.Namespace).Patch(ctx, claim.Name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}); err != nil {
			return err
		}
	}
	return nil
}
