package admission_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	registration "k8s.io/api/admissionregistration/v1"
	core "k8s.io/api/core/v1"
	discovery "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/drydock/drydock/internal/emulator/admission"
)

// openPort is a network in which only that port of a pod is reached.
type openPort uint16

func (open openPort) Dial(_ context.Context, pod netip.AddrPort) ([]tls.Certificate, error) {
	if pod.Port() != uint16(open) {
		return nil, fmt.Errorf("port %d is closed", pod.Port())
	}
	return nil, nil
}

func TestAWebhookThatFailsClosedMustBeReachedAtItsPodsPort(t *testing.T) {
	for _, c := range []struct {
		open   openPort
		policy registration.FailurePolicyType
		want   string
	}{{9443, registration.Fail, ""}, {443, registration.Ignore, ""}, {443, registration.Fail, "hook.web.svc: port 9443 is closed"}} {
		meta := metav1.ObjectMeta{Namespace: "web", Name: "hook", Labels: map[string]string{discovery.LabelServiceName: "hook"}}
		server := &admission.Server{Kubernetes: fake.NewSimpleClientset(
			&core.Service{ObjectMeta: meta, Spec: core.ServiceSpec{Ports: []core.ServicePort{{Name: "metrics", Port: 80}, {Name: "tls", Port: 443}}}},
			&discovery.EndpointSlice{
				ObjectMeta: meta, Endpoints: []discovery.Endpoint{{Addresses: []string{"198.18.0.1"}}},
				Ports: []discovery.EndpointPort{{Name: new("metrics"), Port: new(int32(8080))}, {Name: new("tls"), Port: new(int32(9443))}},
			},
			&registration.ValidatingWebhookConfiguration{Webhooks: []registration.ValidatingWebhook{{
				FailurePolicy: &c.policy,
				ClientConfig:  registration.WebhookClientConfig{Service: &registration.ServiceReference{Namespace: "web", Name: "hook", Port: new(int32(443))}},
			}}},
		)}
		server.Attach(c.open)
		if err := server.CheckReachable(t.Context()); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
