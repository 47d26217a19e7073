package admission

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	core "k8s.io/api/core/v1"
	discovery "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CheckReachable says which webhooks that fail closed have a pod that the control plane cannot reach, though nothing may have called them yet.
func (s *Server) CheckReachable(ctx context.Context) error {
	all, err := s.configurations(ctx)
	problems, seen := []error{err}, map[string]bool{}
	for _, one := range all {
		for _, client := range one.failingClosed {
			if client.Service == nil || seen[serverName(client.Service)] {
				continue
			}
			seen[serverName(client.Service)] = true
			pod, err := s.podBehind(ctx, client.Service)
			if err == nil && pod.IsValid() {
				_, err = s.dial(ctx, pod.String())
			}
			if err != nil {
				problems = append(problems, fmt.Errorf("a request would end in \"failed calling webhook\" at %s: %w", serverName(client.Service), err))
			}
		}
	}
	return errors.Join(problems...)
}

// podBehind returns the address of one of a Service's pods, which is not valid if there is none.
func (s *Server) podBehind(ctx context.Context, ref *registration.ServiceReference) (pod netip.AddrPort, _ error) {
	service, err := s.Kubernetes.CoreV1().Services(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return pod, nil
	} else if err != nil {
		return pod, err
	}
	called := slices.IndexFunc(service.Spec.Ports, func(port core.ServicePort) bool { return port.Port == *ref.Port }) // which the API server defaults
	list, err := s.Kubernetes.DiscoveryV1().EndpointSlices(ref.Namespace).List(ctx, metav1.ListOptions{LabelSelector: discovery.LabelServiceName + "=" + ref.Name})
	if err != nil || called < 0 {
		return pod, err
	}
	for _, slice := range list.Items {
		for _, port := range slice.Ports {
			if len(slice.Endpoints) > 0 && port.Port != nil && *port.Name == service.Spec.Ports[called].Name {
				address, err := netip.ParseAddr(slice.Endpoints[0].Addresses[0])
				return netip.AddrPortFrom(address, uint16(*port.Port)), err
			}
		}
	}
	return pod, nil
}
