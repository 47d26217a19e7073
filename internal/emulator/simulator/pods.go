package simulator

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// syncPods does a kubelet's part for the pods that the scheduler has bound.
func (s *Simulator) syncPods(ctx context.Context) error {
	pods, err := s.Kubernetes.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for _, pod := range pods.Items {
		client := s.Kubernetes.CoreV1().Pods(pod.Namespace)
		switch {
		case pod.Spec.NodeName == "":
		case pod.DeletionTimestamp != nil:
			errs = append(errs, client.Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0)))
		case pod.Status.Phase == core.PodPending:
			start(&pod)
			_, err := client.UpdateStatus(ctx, &pod, metav1.UpdateOptions{})
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// start makes a pod Ready or, if it is of the kind that ends, such as a Job's, Succeeded.
func start(pod *core.Pod) {
	now := metav1.Now()
	phase, ready := core.PodRunning, core.ConditionTrue
	state := core.ContainerState{Running: &core.ContainerStateRunning{StartedAt: now}}
	if pod.Spec.RestartPolicy != core.RestartPolicyAlways {
		phase, ready = core.PodSucceeded, core.ConditionFalse
		state = core.ContainerState{Terminated: &core.ContainerStateTerminated{Reason: "Completed", StartedAt: now, FinishedAt: now}}
	}
	// 198.18.0.0/16 is reserved for tests and leads nowhere.
	hash := crc32.ChecksumIEEE([]byte(pod.UID))
	pod.Status.PodIP = fmt.Sprintf("198.18.%d.%d", byte(hash>>8), byte(hash))
	pod.Status.Phase, pod.Status.StartTime = phase, &now
	pod.Status.Conditions = append(pod.Status.Conditions,
		core.PodCondition{Type: core.PodInitialized, Status: core.ConditionTrue, LastTransitionTime: now},
		core.PodCondition{Type: core.ContainersReady, Status: ready, LastTransitionTime: now},
		core.PodCondition{Type: core.PodReady, Status: ready, LastTransitionTime: now},
	)
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, core.ContainerStatus{
			Name: container.Name, Image: container.Image, State: state, Ready: ready == core.ConditionTrue,
		})
	}
}

// syncLoadBalancers gives each such Service the address that Helm waits for.
func (s *Simulator) syncLoadBalancers(ctx context.Context) error {
	services, err := s.Kubernetes.CoreV1().Services(metav1.NamespaceAll).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var errs []error
	for _, service := range services.Items {
		if service.Spec.Type == core.ServiceTypeLoadBalancer && len(service.Status.LoadBalancer.Ingress) == 0 {
			service.Status.LoadBalancer.Ingress = []core.LoadBalancerIngress{{Hostname: service.Name + "." + service.Namespace + ".invalid"}}
			_, err := s.Kubernetes.CoreV1().Services(service.Namespace).UpdateStatus(ctx, &service, metav1.UpdateOptions{})
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}
