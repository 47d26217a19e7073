//go:build rehearsal

package rehearsal_test

import (
	"fmt"
	"testing"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/test/mistakes"
)

// createService tries a Service, which the load balancer controller's webhook is asked about unless it is the controller's own.
func (s *strict) createService(t *testing.T, app string) func() error {
	return func() error {
		return failure(s.Stage.Kubernetes.CoreV1().Services("default").Create(t.Context(), &core.Service{
			ObjectMeta: metav1.ObjectMeta{Name: "tried", Labels: map[string]string{"app.kubernetes.io/name": app}},
			Spec:       core.ServiceSpec{Ports: []core.ServicePort{{Port: 80}}},
		}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}))
	}
}

func (s *strict) webhookWithoutPods(t *testing.T) {
	const controller = "aws-load-balancer-controller"
	ctx, api, web := t.Context(), s.Stage.Kubernetes, s.createService(t, "web")
	scale := func(replicas int) {
		answered(api.AppsV1().Deployments("kube-system").Patch(ctx, controller, types.MergePatchType, fmt.Appendf(nil, `{"spec": {"replicas": %d}}`, replicas), metav1.PatchOptions{}))
	}
	onFailure := func(policy string) {
		answered(api.AdmissionregistrationV1().MutatingWebhookConfigurations().Patch(ctx, "aws-load-balancer-webhook", types.JSONPatchType,
			fmt.Appendf(nil, `[{"op": "replace", "path": "/webhooks/0/failurePolicy", "value": %q}]`, policy), metav1.PatchOptions{}))
	}
	must(t, web())
	contains(t, s.unjudged(), "mutate-v1-service would deny or change", "the certificate of istiod.istio-system.svc")
	scale(0)
	comesTo(t, `no endpoints available for service "aws-load-balancer-webhook-service"`, web)
	failsWith(t, web(), `failed calling webhook "mservice.elbv2.k8s.aws"`)
	must(t, s.createService(t, controller)())
	onFailure("Ignore")
	comesTo(t, "", web)
	onFailure("Fail")
	comesTo(t, "no endpoints available", web)
	scale(2)
	comesTo(t, "", web)
}

func (s *strict) webhookBehindAClosedPort(t *testing.T) {
	must(t, s.deploy(t, "cluster", func(o *mistakes.Output) {
		o.Set("cluster/aws_vpc_security_group_ingress_rule.eks_nodes_high-ports-from-control-plane*", "to_port", "10250")
	}))
	must(t, s.createService(t, "web")()) // whose webhook is on 9443

	istio := s.platform.Addons.Istio
	istio.Values = map[string]constructs.Values{"gateway": {"nodeSelector": map[string]any{"kubernetes.io/os": "linux"}}}
	failsWith(t, s.deploy(t, "addons", nil), "release istio-ingressgateway waits for the Deployment",
		`failed calling webhook "object.sidecar-injector.istio.io"`, "context deadline exceeded", "do not admit the control plane on port 15017")
	// Helm was ended, and has left the upgrade pending.
	must(t, s.Stage.Kubernetes.CoreV1().Secrets(constructs.IstioGatewayNamespace).Delete(t.Context(), "sh.helm.release.v1.istio-ingressgateway.v2", metav1.DeleteOptions{}))

	must(t, s.deploy(t, "cluster", nil))
	istio.Values["gateway"]["tolerations"] = []any{map[string]any{"operator": "Exists"}} // for new pods, which do not wait out the last ones' back-off
	must(t, s.deploy(t, "addons", nil))
}

// An upgrade that replaces no pod leaves them with the certificate that they started with.
func (s *strict) webhookWithANewAuthority(t *testing.T) {
	controller, web := s.platform.Addons.LoadBalancerController, s.createService(t, "web")
	controller.Values = constructs.Values{"keepTLSSecret": true, "replicaCount": 1}
	must(t, s.deploy(t, "addons", nil))
	comesTo(t, "", web)
	controller.Values["keepTLSSecret"] = false
	must(t, s.deploy(t, "addons", nil))
	comesTo(t, "x509: certificate signed by unknown authority", web)

	controller.Values = nil
	must(t, s.Stage.Kubernetes.CoreV1().Pods("kube-system").DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{LabelSelector: "app.kubernetes.io/name=aws-load-balancer-controller"}))
	comesTo(t, "", web)
}
