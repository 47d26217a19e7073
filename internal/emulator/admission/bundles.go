package admission

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"slices"

	registration "k8s.io/api/admissionregistration/v1"
	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// configuration is a mutating or a validating one.
type configuration struct {
	clients, failingClosed []*registration.WebhookClientConfig
	update                 func() error
}

func (c *configuration) add(client *registration.WebhookClientConfig, policy *registration.FailurePolicyType) {
	c.clients = append(c.clients, client)
	if policy == nil || *policy == registration.Fail {
		c.failingClosed = append(c.failingClosed, client)
	}
}

func (s *Server) configurations(ctx context.Context) (all []configuration, _ error) {
	api := s.Kubernetes.AdmissionregistrationV1()
	mutating, mutatingErr := api.MutatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	validating, validatingErr := api.ValidatingWebhookConfigurations().List(ctx, metav1.ListOptions{})
	if err := errors.Join(mutatingErr, validatingErr); err != nil {
		return nil, err
	}
	for _, item := range mutating.Items {
		one := configuration{update: func() error {
			_, err := api.MutatingWebhookConfigurations().Update(ctx, &item, metav1.UpdateOptions{})
			return err
		}}
		for i := range item.Webhooks {
			one.add(&item.Webhooks[i].ClientConfig, item.Webhooks[i].FailurePolicy)
		}
		all = append(all, one)
	}
	for _, item := range validating.Items {
		one := configuration{update: func() error {
			_, err := api.ValidatingWebhookConfigurations().Update(ctx, &item, metav1.UpdateOptions{})
			return err
		}}
		for i := range item.Webhooks {
			one.add(&item.Webhooks[i].ClientConfig, item.Webhooks[i].FailurePolicy)
		}
		all = append(all, one)
	}
	return all, nil
}

func serverName(service *registration.ServiceReference) string {
	return service.Name + "." + service.Namespace + ".svc"
}

func (s *Server) authorityPEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Authority.Leaf.Raw})
}

// trustsAuthority is true of an empty bundle, which means the system's roots.
func (s *Server) trustsAuthority(client *registration.WebhookClientConfig) bool {
	return len(client.CABundle) == 0 || bytes.Contains(client.CABundle, s.authorityPEM())
}

func (s *Server) hasOwnBundle(ctx context.Context, name string) (bool, error) {
	all, err := s.configurations(ctx)
	return slices.ContainsFunc(all, func(one configuration) bool {
		return slices.ContainsFunc(one.clients, func(client *registration.WebhookClientConfig) bool {
			return client.Service != nil && serverName(client.Service) == name && !s.trustsAuthority(client)
		})
	}), err
}

// InjectAuthority adds the authority to each bundle that cannot be judged: one that only holds a place for an
// injector, or one whose server has its key somewhere else than in a Secret that it mounts.
func (s *Server) InjectAuthority(ctx context.Context) error {
	all, err := s.configurations(ctx)
	errs, keyless := []error{err}, map[string]bool{}
	for _, one := range all {
		changed := false
		for _, client := range one.clients {
			if s.trustsAuthority(client) {
				continue
			}
			if block, _ := pem.Decode(client.CABundle); block != nil && client.Service != nil {
				name := serverName(client.Service)
				if _, asked := keyless[name]; !asked {
					keyless[name], err = s.keyless(ctx, client.Service)
					errs = append(errs, err)
				}
				if !keyless[name] {
					continue
				}
			}
			client.CABundle, changed = slices.Concat(client.CABundle, []byte("\n"), s.authorityPEM()), true
		}
		if changed {
			errs = append(errs, one.update())
		}
	}
	return errors.Join(errs...)
}

// keyless reports whether a Service has pods, none of which mounts a key pair for its name.
func (s *Server) keyless(ctx context.Context, ref *registration.ServiceReference) (bool, error) {
	api := s.Kubernetes.CoreV1()
	service, err := api.Services(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if err != nil {
		return false, err
	}
	pods, err := api.Pods(ref.Namespace).List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(&metav1.LabelSelector{MatchLabels: service.Spec.Selector})})
	if err != nil {
		return false, err
	}
	keyed := slices.ContainsFunc(pods.Items, func(pod core.Pod) bool {
		pairs, mountErr := Mount(ctx, s.Kubernetes, pod)
		err = errors.Join(err, mountErr)
		return slices.ContainsFunc(pairs, validFor(serverName(ref)))
	})
	return len(pods.Items) > 0 && !keyed && err == nil, err
}
