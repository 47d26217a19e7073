package smoke

import (
	"context"
	"errors"
	"slices"

	core "k8s.io/api/core/v1"
	storage "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/sys/anonymous"
	"github.com/drydock/drydock/internal/sys/clientset"
)

func (s Subject) clusterTests() []Test {
	if s.Config.Cluster == nil || !s.Config.Resolve().HasNodes() {
		return nil
	}
	return []Test{
		s.inCluster("nodes are ready", "", nodesReady),
		s.inCluster("DNS answers", "", s.dnsAnswers),
		s.inCluster("a claim binds and is written", "", s.claimIsWritten),
	}
}

func nodesReady(ctx context.Context, api clientset.Interface) error {
	nodes, err := api.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	} else if len(nodes.Items) == 0 {
		return ErrNothingToTry
	}
	var unready []string
	for _, node := range nodes.Items {
		if !slices.ContainsFunc(node.Status.Conditions, func(c core.NodeCondition) bool { return c.Type == core.NodeReady && c.Status == core.ConditionTrue }) {
			unready = append(unready, node.Name)
		}
	}
	if len(unready) > 0 {
		return anonymous.Errorf("%d of %d are not: %v", len(unready), len(nodes.Items), unready)
	}
	return nil
}

func (s Subject) dnsAnswers(ctx context.Context, api clientset.Interface) error {
	if !s.Config.Resolve().OnlyAutoMode() { // whose nodes each answer for themselves
		pods, err := api.CoreV1().Pods(metav1.NamespaceSystem).List(ctx, metav1.ListOptions{LabelSelector: "k8s-app=kube-dns"})
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(pods.Items, isReady) {
			return anonymous.Errorf("none of CoreDNS's %d pods is ready", len(pods.Items))
		}
	}
	return s.runPod(ctx, api, s.newPod("", "getent hosts kubernetes.default.svc.cluster.local"))
}

func isReady(pod core.Pod) bool {
	return pod.DeletionTimestamp == nil &&
		slices.ContainsFunc(pod.Status.Conditions, func(c core.PodCondition) bool { return c.Type == core.PodReady && c.Status == core.ConditionTrue })
}

// claimIsWritten uses a copy of the default class that deletes its volumes. The class itself would keep the volume, and AWS would bill it.
func (s Subject) claimIsWritten(ctx context.Context, api clientset.Interface) (err error) {
	classes, making := api.StorageV1().StorageClasses(), context.WithoutCancel(ctx)
	all, err := classes.List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(all.Items, func(c storage.StorageClass) bool {
		return c.Annotations["storageclass.kubernetes.io/is-default-class"] == "true"
	})
	if i < 0 || s.onlyFargate() {
		return ErrNothingToTry
	}
	class := &all.Items[i]
	class.ObjectMeta, class.ReclaimPolicy = temporary(), new(core.PersistentVolumeReclaimDelete)
	if class, err = classes.Create(making, class, metav1.CreateOptions{}); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, remove(ctx, "storage class", class.Name, classes.Delete)) }()

	pod := s.newPod("", `echo written >/data/file; sync; test "$(cat /data/file)" = written`)
	claims := api.CoreV1().PersistentVolumeClaims(pod.Namespace)
	claim, err := claims.Create(making, &core.PersistentVolumeClaim{ObjectMeta: temporary(), Spec: core.PersistentVolumeClaimSpec{
		StorageClassName: &class.Name, AccessModes: []core.PersistentVolumeAccessMode{core.ReadWriteOnce},
		Resources: core.VolumeResourceRequirements{Requests: core.ResourceList{core.ResourceStorage: resource.MustParse("4Gi")}}, // the least of any type
	}}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, remove(ctx, "claim", claim.Name, claims.Delete), s.awaitVolume(making, api, "pvc-"+string(claim.UID)))
	}()
	pod.Spec.Volumes = []core.Volume{{Name: "data", VolumeSource: core.VolumeSource{PersistentVolumeClaim: &core.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name}}}}
	pod.Spec.Containers[0].VolumeMounts = []core.VolumeMount{{Name: "data", MountPath: "/data"}}
	return s.runPod(ctx, api, pod)
}

func (s Subject) awaitVolume(ctx context.Context, api clientset.Interface, name string) error {
	err := s.await(ctx, func(ctx context.Context) (bool, error) {
		_, err := api.CoreV1().PersistentVolumes().Get(ctx, name, metav1.GetOptions{})
		return apierrors.IsNotFound(err), nil
	})
	if err != nil {
		return anonymous.Errorf("the test's volume %s has not been deleted, and is billed until it is", name)
	}
	return nil
}
