package simulator

import (
	"context"
	"encoding/binary"
	"errors"
	"net/netip"

	core "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/emulator/admission"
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
			errs = append(errs, client.Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0)), s.releaseFargate(ctx, pod))
		case pod.Status.Phase == core.PodPending:
			_, mountErr := s.keyPairs(ctx, pod)
			start(&pod, s.podAddress())
			_, err := client.UpdateStatus(ctx, &pod, metav1.UpdateOptions{})
			errs = append(errs, mountErr, err)
		}
	}
	return errors.Join(errs...)
}

// podAddress returns one that no other pod has had.
func (s *Simulator) podAddress() netip.Addr {
	address := admission.PodRange.Addr().As4()
	binary.BigEndian.PutUint16(address[2:], uint16(s.started.Add(1)))
	return netip.AddrFrom4(address)
}

// evict removes the pods of a Node that has gone, which Kubernetes itself would do only after a minute.
func (s *Simulator) evict(ctx context.Context, node string) error {
	pods, err := s.Kubernetes.CoreV1().Pods(metav1.NamespaceAll).List(ctx, metav1.ListOptions{FieldSelector: "spec.nodeName=" + node})
	if err != nil {
		return err
	}
	var errs []error
	for _, pod := range pods.Items {
		if err := s.Kubernetes.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0)); !apierrors.IsNotFound(err) {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// start makes a pod Ready or, if it is of the kind that ends, such as a Job's, Succeeded.
func start(pod *core.Pod, address netip.Addr) {
	now := metav1.Now()
	phase, ready := core.PodRunning, core.ConditionTrue
	state := core.ContainerState{Running: &core.ContainerStateRunning{StartedAt: now}}
	if pod.Spec.RestartPolicy != core.RestartPolicyAlways {
		phase, ready = core.PodSucceeded, core.ConditionFalse
		state = core.ContainerState{Terminated: &core.ContainerStateTerminated{Reason: "Completed", StartedAt: now, FinishedAt: now}}
	}
	pod.Status.PodIP = address.String()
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
