package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

const roleAnnotation = "eks.amazonaws.com/role-arn"

// binding gives a service account a role.
type binding struct {
	at *block
	// role is nil if it is not in this output.
	role *block
	// namespace and account are absent where an add-on implies them.
	namespace, account value
	irsa               bool
}

// bindingsIn returns a cluster's bindings, by Pod Identity and by IRSA.
func bindingsIn(p *platform, c *cluster) []binding {
	var bindings []binding
	add := func(at *block, arn, namespace, account value, irsa bool) {
		if !arn.Absent() {
			bindings = append(bindings, binding{at, at.Link(arn, "aws_iam_role"), namespace, account, irsa})
		}
	}
	associations, _ := c.Attached("aws_eks_pod_identity_association", "cluster_name")
	for _, b := range associations {
		add(b, b.Get("role_arn"), b.Get("namespace"), b.Get("service_account"), false)
	}
	addons, _ := c.Addons()
	for _, b := range addons {
		// EKS's webhook prefers Pod Identity, so the annotation for a role that is bound both ways is never used.
		role := b.Get("service_account_role_arn")
		if !slices.ContainsFunc(associations, func(other *block) bool { return other.Get("role_arn").Text() == role.Text() }) {
			add(b, role, value{}, value{}, true)
		}
		for _, inline := range b.Get("pod_identity_association").Items() {
			add(b, inline.Get("role_arn"), value{}, inline.Get("service_account"), false)
		}
	}
	for _, b := range p.Of("kubernetes_service_account_v1", "kubernetes_service_account") {
		if metadata := b.Get("metadata"); p.ClusterOf(b) == c {
			add(b, metadata.Get("annotations", roleAnnotation), metadata.Get("namespace"), metadata.Get("name"), true)
		}
	}
	for _, s := range installedIn(c) {
		if s.isController() {
			add(s.at, s.value(s.ServiceAccount.Key, "annotations", roleAnnotation), s.release.Namespace(), s.accountName(), true)
		}
	}
	return bindings
}

// isBare reports whether the binding is a service account's own, apart from any controller.
func (b binding) isBare() bool { return strings.HasPrefix(b.at.Type, "kubernetes_service_account") }

// is reports whether the binding is that of a service account.
func (b binding) is(namespace, account value) topology.Verdict {
	return min(same(b.namespace, namespace), same(b.account, account))
}

func same(a, b value) topology.Verdict {
	if a.Known() && b.Known() {
		return topology.Sure(a.Text() == b.Text())
	}
	return topology.Maybe
}

// accountName returns the service account that a chart's pods will use: the one set, or the name that the chart derives.
func (i installed) accountName() value {
	if name := i.value(i.ServiceAccount.Key, "name").Or(i.value("fullnameOverride")); !name.Absent() {
		return name
	}
	release, suffix := i.at.Get("name"), i.name
	if i.name == autoscaler {
		suffix = "aws-" + autoscaler
	}
	if !i.value("nameOverride").Absent() {
		return value{}
	}
	if strings.Contains(release.Text(), suffix) {
		return release
	}
	return release.WithText(release.Text() + "-" + suffix)
}

// hidesMetadata reports whether pods on every node that a controller could run on are cut off from the instance metadata.
func hidesMetadata(c *cluster) bool {
	return every(systemFleets(c), func(f *fleet) bool {
		options := f.Template.Get("metadata_options")
		return f.Kind == topology.HyperPod || options.Get("http_put_response_hop_limit").Is("1") && options.Get("http_tokens").Is("required")
	})
}

// controllerRights are, for some controllers, a call that each cannot do without.
var controllerRights = map[string]topology.Right{
	"aws-ebs-csi-driver": {Action: "ec2:CreateVolume", Policies: []string{"AmazonEBSCSIDriverPolicy", "AmazonEBSCSIDriverPolicyV2", "AmazonEBSCSIDriverEKSClusterScopedPolicy"}},
	balancerController:   {Action: "elasticloadbalancing:CreateLoadBalancer"},
	autoscaler:           {Action: "autoscaling:SetDesiredCapacity"},
	karpenterChart:       {Action: "ec2:CreateFleet"},
}

// mayUseNodeRole reports whether a controller with no role of its own could get by.
func mayUseNodeRole(p *platform, c *cluster, s installed) bool {
	if hidesMetadata(c) {
		return false
	}
	right, listed := controllerRights[s.name]
	hasKeys := s.release != nil && strings.Contains(strings.ToLower(s.at.Get("values", "0").Text()), "secret")
	return !listed || hasKeys || !p.KnowsItsFirstNodes(c) || !every(c.Fleets, func(f *fleet) bool {
		may, _ := topology.May(f.Role, right)
		return may == topology.No
	})
}
