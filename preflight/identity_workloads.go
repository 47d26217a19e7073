package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var workloadIdentityRules = []Rule{
	{
		ID: "role-trust", Summary: "A role does not trust the service or the service account that is to use it.", check: checkTrust, warn: warnAccountTrust,
		Consequence: "AWS refuses the role, or its pods get AccessDenied and their volumes or balancers stay pending.",
		Remedy:      "Trust what the finding names. Pod Identity needs pods.eks.amazonaws.com, with sts:AssumeRole and sts:TagSession.",
		scope:       ofAll(ofMachineRoles, ofBindings),
	},
	{
		ID: "controller-without-role", Summary: "A controller's service account has no role, and its pods cannot use the node's.", check: checkControllerRoles,
		Consequence: "Its calls to AWS fail with 403 or find no credentials, so volumes or balancers stay pending.",
		Remedy:      "Bind a role to exactly that namespace and service account, by Pod Identity or IRSA.",
		scope:       ofControllers,
	},
	{
		ID: "controller-without-region", Summary: "A controller is not told its region or VPC, and cannot ask the instance metadata.", check: checkControllerPlace,
		Consequence: "Its pods crash in a loop.",
		Remedy:      "Set the value in the chart. Raising the hop limit would give every pod the node's role.",
		scope:       ofControllers,
	},
	{
		ID: "oidc-provider-missing", Severity: Warning, Summary: "A cluster uses IRSA without an OIDC provider.", check: checkIdentityProvider,
		Consequence: "STS refuses the pods' tokens with InvalidIdentityToken.",
		Remedy:      "Add an aws_iam_openid_connect_provider for the cluster's issuer, or waive this if something else does.",
		scope:       ofBindings,
	},
	{
		ID: "pod-identity-agent-missing", Summary: "A cluster uses Pod Identity without its agent.", check: checkIdentityAgent,
		Consequence: "Pods get no credentials.",
		Remedy:      "Add the add-on eks-pod-identity-agent.",
		scope:       ofBindings,
	},
}

// reportUntrusted returns the statements by which the role does trust the service.
func reportUntrusted(report reporter, role *block, service, action string, user *block) []value {
	verdict, statements := topology.Trusting(role, service, action)
	if verdict == topology.No {
		report(role, "it does not trust %s.amazonaws.com with %s, which %s needs", service, action, user)
	}
	return statements
}

func checkTrust(p *platform, report reporter) {
	for _, f := range p.Fleets {
		service := "ec2"
		if f.Kind == topology.HyperPod {
			service = "sagemaker"
		}
		reportUntrusted(report, f.Role, service, "sts:AssumeRole", f.Block)
	}
	for _, c := range p.Clusters {
		reportUntrusted(report, c.Link(c.Get("role_arn"), "aws_iam_role"), "eks", "sts:AssumeRole", c.Block)
		for _, b := range topology.Where(bindingsIn(p, c), func(b binding) bool { return b.role != nil }) {
			if b.irsa {
				if !b.isBare() {
					checkWebTrust(b, report)
				}
				continue
			}
			statements := reportUntrusted(report, b.role, "pods.eks", "sts:AssumeRole", b.at)
			if len(statements) > 0 {
				reportUntrusted(report, b.role, "pods.eks", "sts:TagSession", b.at)
			}
			if every(statements, func(s value) bool {
				return min(topology.Demands(s, "/kubernetes-namespace", b.namespace), topology.Demands(s, "/kubernetes-service-account", b.account)) == topology.No
			}) {
				report(b.role, "its conditions refuse the service account %s, which %s binds it to", b.account, b.at)
			}
		}
	}
}

// warnAccountTrust is about an annotated service account, which no pod may ever use.
func warnAccountTrust(p *platform, report reporter) {
	for _, c := range p.Clusters {
		for _, b := range bindingsIn(p, c) {
			if b.irsa && b.role != nil && b.isBare() {
				checkWebTrust(b, report)
			}
		}
	}
}

func checkIdentityProvider(p *platform, report reporter) {
	for _, c := range p.Clusters {
		users := topology.Where(bindingsIn(p, c), func(b binding) bool { return b.irsa && b.role != nil })
		if len(users) > 0 && c.FullyDeclared() && len(p.Of("aws_iam_openid_connect_provider")) == 0 {
			report(c.Block, "%s uses IRSA, and nothing registers the cluster's issuer with IAM", users[0].at)
		}
	}
}

func checkWebTrust(b binding, report reporter) {
	statements := topology.Where(topology.Allowing(b.role.Get("assume_role_policy")), func(s value) bool {
		return topology.Covers(s, "sts:AssumeRoleWithWebIdentity") != topology.No
	})
	if len(statements) == 0 {
		report(b.role, "it trusts no OIDC provider with sts:AssumeRoleWithWebIdentity, which %s needs", b.at)
	} else if b.namespace.Known() && b.account.Known() {
		subject := b.account.WithText("system:serviceaccount:" + b.namespace.Text() + ":" + b.account.Text())
		if every(statements, func(s value) bool { return topology.Demands(s, ":sub", subject) == topology.No }) {
			report(b.role, "its conditions refuse %s, which %s binds it to", subject, b.at)
		}
	}
}

func checkControllerRoles(p *platform, report reporter) {
	eachInstalled(p, func(c *cluster, s installed) {
		_, complete := c.Attached("aws_eks_pod_identity_association", "cluster_name")
		if !s.ServiceAccount.NeedsRole || !complete || mayUseNodeRole(p, c, s) {
			return
		}
		namespace, account := value{}, s.at.Get("addon_name").WithText(s.ServiceAccount.Name)
		if s.release != nil {
			namespace, account = s.release.Namespace(), s.accountName()
			if s.value("hostNetwork").Is("true") || s.value(s.ServiceAccount.Key, "create").Is("false") {
				return
			}
		} else if settings := s.at.Get("configuration_values"); settings.HasUnevaluated() || strings.Contains(settings.Text(), roleAnnotation) {
			return
		}
		bindings := topology.Where(bindingsIn(p, c), func(b binding) bool { return b.at == s.at || b.at.Type != "aws_eks_addon" })
		if slices.ContainsFunc(bindings, func(b binding) bool { return b.is(namespace, account) != topology.No }) {
			return
		}
		var others []string
		for _, b := range bindings {
			others = append(others, b.account.String())
		}
		if len(others) > 0 {
			report(s.at, "%s runs as %s, but only %s has a role", s.name, account, strings.Join(others, ", "))
		} else {
			report(s.at, "%s runs as %s, which has no role", s.name, account)
		}
	})
}

func checkControllerPlace(p *platform, report reporter) {
	eachInstalled(p, func(c *cluster, s installed) {
		if len(s.MetadataKeys) == 0 || !hidesMetadata(c) || s.value("hostNetwork").Is("true") {
			return
		}
		for _, key := range s.MetadataKeys {
			if s.value(key).Absent() && (key != "vpcId" || s.value("vpcTags").Absent()) {
				report(s.at, "the nodes' hop limit is 1, and %s is not set", key)
			}
		}
	})
}

func checkIdentityAgent(p *platform, report reporter) {
	const agent = "eks-pod-identity-agent"
	for _, c := range p.Clusters {
		users := topology.Where(bindingsIn(p, c), func(b binding) bool { return !b.irsa })
		if _, exists := c.Addon(agent); len(users) > 0 && exists == topology.No && c.Release(agent) == nil && !c.AutoMode() {
			report(c.Block, "%s uses Pod Identity, and the cluster has no %s", users[0].at, agent)
		}
	}
}
