package readback

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// addonParts lists the add-ons that are switched on by name or by a node group, and the identities.
func addonParts(p *config.Platform) (all []part) {
	add := func(name string, read func(*reader, context.Context) error) {
		all = append(all, part{stackgraph.Addons, name, read})
	}
	addons := p.Resolve().EksAddons()
	for _, name := range slices.Sorted(maps.Keys(addons)) {
		add(name, func(r *reader, ctx context.Context) error {
			return r.eksAddon(ctx, name, addons[name].WithDefaults(name))
		})
	}
	if want := p.Addons.ClusterAutoscaler; want != nil {
		add("autoscaler", func(r *reader, ctx context.Context) error {
			return r.controller(ctx, "cluster-autoscaler", "cluster-autoscaler", want.Binding, "autoscaling:SetDesiredCapacity")
		})
	}
	if want := p.Addons.LoadBalancerController; want != nil {
		const name = "aws-load-balancer-controller"
		add("load balancer controller", func(r *reader, ctx context.Context) error {
			return r.controller(ctx, name, name, want.Binding, "elasticloadbalancing:CreateLoadBalancer")
		})
	}
	if p.Addons.Istio != nil {
		add("Istio", (*reader).istio)
	}
	releases := map[constructs.Device]string{
		constructs.NvidiaDevice: "nvidia-device-plugin", constructs.NeuronDevice: "neuron-device-plugin", constructs.EfaDevice: "aws-efa-k8s-device-plugin",
	}
	names := p.Resolve().AddonNames()
	for _, device := range slices.Sorted(maps.Keys(releases)) {
		if !slices.Contains(names, string(device)+"DevicePlugin") {
			continue
		}
		add(releases[device], func(r *reader, ctx context.Context) error {
			return r.release(ctx, metav1.NamespaceSystem, releases[device], true)
		})
	}
	for _, name := range slices.Sorted(maps.Keys(p.Identities)) {
		add("identity "+name, func(r *reader, ctx context.Context) error { return r.identity(ctx, name) })
	}
	return all
}

func (r *reader) eksAddon(ctx context.Context, name string, want constructs.EksAddonOptions) error {
	addon, err := r.addon(ctx, name, want.AddonOptions)
	if err != nil || addon.ServiceAccountRoleArn == nil && len(addon.PodIdentityAssociations) == 0 {
		r.expect(err != nil || len(want.Policies)+len(want.Allow) == 0, "%s has no role", name)
		return err
	}
	if want.Binding == constructs.Irsa {
		return r.trusts(ctx, path.Base(aws.ToString(addon.ServiceAccountRoleArn)), want.ServiceAccount)
	}
	role, err := r.podIdentity(ctx, "", want.ServiceAccount)
	if err != nil {
		return err
	}
	return errors.Join(r.trusts(ctx, path.Base(role), want.ServiceAccount), r.hasPolicies(ctx, path.Base(role), want.Policies...))
}

func (r *reader) trusts(ctx context.Context, role, account string) error {
	out, err := r.AWS.IAM.GetRole(ctx, &iam.GetRoleInput{RoleName: &role})
	if err == nil {
		r.expect(strings.Contains(aws.ToString(out.Role.AssumeRolePolicyDocument), account), "role %s does not trust %s", role, account)
	}
	return err
}

// controller checks a built-in chart in kube-system whose role must allow the action.
func (r *reader) controller(ctx context.Context, release, account string, binding constructs.Binding, action string) error {
	if err := r.release(ctx, metav1.NamespaceSystem, release, true); err != nil || binding == constructs.Irsa {
		return err // IRSA's binding is in the chart, which may be a placeholder
	}
	arn, err := r.podIdentity(ctx, metav1.NamespaceSystem, account)
	if err != nil {
		return err
	}
	role := path.Base(arn)
	policies, err := r.AWS.IAM.ListRolePolicies(ctx, &iam.ListRolePoliciesInput{RoleName: &role})
	if err != nil {
		return err
	}
	name, err := only(policies.PolicyNames, "the inline policy of "+role)
	if err != nil {
		return err
	}
	policy, err := r.AWS.IAM.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &role, PolicyName: &name})
	if err != nil {
		return err
	}
	_, operation, _ := strings.Cut(action, ":") // the document is URL-encoded
	r.expect(strings.Contains(aws.ToString(policy.PolicyDocument), operation), "role %s does not allow %s", role, action)
	return r.trusts(ctx, role, account)
}

func (r *reader) istio(ctx context.Context) error {
	want := r.Platform.Addons.Istio.WithDefaults()
	releases := []string{"istio-base", "istiod"}
	if want.Mode == constructs.IstioAmbient {
		releases = append(releases, "istio-cni", "ztunnel")
	}
	var errs []error
	for _, name := range releases {
		errs = append(errs, r.release(ctx, constructs.IstioNamespace, name, true))
	}
	if want.Gateway != constructs.NoGateway {
		errs = append(errs, r.release(ctx, constructs.IstioGatewayNamespace, "istio-ingressgateway", true))
	}
	return errors.Join(errs...)
}

func (r *reader) identity(ctx context.Context, name string) error {
	want := r.Platform.Identities[name].WithDefaults(name)
	roles, err := output[map[string]string](r, "identity_role_arns")
	if err != nil {
		return err
	}
	if want.Binding == constructs.PodIdentity {
		bound, err := r.podIdentity(ctx, want.Namespace, want.ServiceAccount)
		if err != nil {
			return err
		}
		same(r, "the bound role", bound, roles[name])
	}
	if !want.Existing {
		account, err := r.Kubernetes.CoreV1().ServiceAccounts(want.Namespace).Get(ctx, want.ServiceAccount, metav1.GetOptions{})
		if err != nil {
			return err
		}
		includes(r, "the account's annotations", account.Annotations, want.Binding.Annotations(roles[name]))
		includes(r, "the account's labels", account.Labels, want.Labels)
	}
	role := path.Base(roles[name])
	switch {
	case want.RoleArn != "":
		same(r, "the role", roles[name], want.RoleArn)
		return nil
	case want.DisableSessionTags: // its trust cannot name the account
		return r.hasPolicies(ctx, role, want.Policies...)
	}
	return errors.Join(r.trusts(ctx, role, want.ServiceAccount), r.hasPolicies(ctx, role, want.Policies...))
}
