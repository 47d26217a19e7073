package preflight

import (
	"path"
	"slices"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/eksfacts"
)

const karpenterChart = "karpenter"

var karpenterRules = []Rule{
	{
		ID: "karpenter-settings", Summary: "Karpenter is not told its cluster's name, or selects a label that no node has.", check: checkKarpenterSettings, scope: ofKarpenter,
		Consequence: "Its pods crash or stay Pending, or its nodes never join.",
		Remedy:      "Set settings.clusterName to the cluster's name, and give a node group the labels of its nodeSelector.",
	},
	{
		ID: "karpenter-discovery", Summary: "A node class selects no subnet or no security group.", check: checkKarpenterDiscovery, scope: ofKarpenter,
		Consequence: "The apply succeeds, and then Karpenter launches no node.",
		Remedy:      "Give the subnets and the nodes' security group the tags that the class selects.",
	},
	{
		ID: "karpenter-role-not-admitted", Summary: "The role of Karpenter's nodes has no access entry and no aws-auth row.", check: checkKarpenterAdmitted, scope: ofKarpenter,
		Consequence: "The instances run and are billed, but never join.",
		Remedy:      "Give the role an access entry of type EC2_LINUX.",
	},
	{
		ID: "karpenter-instance-profile", Summary: "A node class names a role, and Karpenter may not make an instance profile for it.",
		check: checkKarpenterProfile, scope: ofKarpenter,
		Consequence: "The class never becomes ready, and Karpenter launches no node.",
		Remedy:      "Give the class an instanceProfile in place of role. Drydock's is the output karpenter_instance_profile of the addons stack.",
	},
	{
		ID: "karpenter-definitions-order", Summary: "Karpenter's chart does not wait for the chart of its definitions.",
		check: checkKarpenterOrder, scope: ofKarpenter,
		Consequence: "It installs the definitions itself, and karpenter-crd then fails with `invalid ownership metadata`.",
		Remedy:      addDependency,
	},
	{
		ID: "karpenter-version", Severity: Warning, Summary: "Karpenter is older than its cluster's version of Kubernetes needs.",
		check: checkKarpenterVersion, scope: ofKarpenter,
		Consequence: "Its makers do not support the pair, and its nodes may not launch or join.",
		Remedy:      "Upgrade Karpenter and its definitions first, and then the cluster.",
	},
	{
		ID: "karpenter-termination-handler", Severity: Warning, Summary: "The node termination handler also runs on Karpenter's nodes.",
		check: checkKarpenterDrainsAlone, scope: ofKarpenter,
		Consequence: "Both drain a node that is interrupted, and Karpenter may launch the same kind again.",
		Remedy:      "Keep the handler to the other nodes with a nodeSelector or an affinity, or remove it.",
	},
}

func withKarpenter(p *platform) []*cluster {
	return topology.Where(p.Clusters, func(c *cluster) bool { return c.Release(karpenterChart) != nil })
}

func nodeClasses(p *platform, c *cluster) []topology.NodeClass {
	return topology.Where(p.NodeClasses(c), func(class topology.NodeClass) bool { return !class.OfAutoMode })
}

func ofKarpenter(s *subject, see seer) {
	for _, c := range withKarpenter(s.platform) {
		see(c.Release(karpenterChart).Block, subnetDoubt(c.ControlPlane), doubtIf(len(karpenterRoles(s.platform, c)) == 0, "the role of its nodes is not made here"))
	}
}

func checkKarpenterSettings(p *platform, report reporter) {
	for _, c := range withKarpenter(p) {
		release := c.Release(karpenterChart)
		switch name := release.Value("settings", "clusterName").Or(release.Value("settings", "aws", "clusterName")); {
		case name.Absent():
			report(release.Block, "settings.clusterName is not set")
		case same(name, c.Get("name")) == topology.No:
			report(release.Block, "settings.clusterName is %s, and its cluster is %s", name, c.Get("name"))
		}
		labels, unmatched := unmatchedLabel(c, textsOf(release.Value("nodeSelector").Plain()))
		if unmatched && p.KnowsItsFirstNodes(c) && len(c.FargateProfiles()) == 0 {
			report(release.Block, "its pods ask for %s, which no node has", labels)
		}
	}
}

func checkKarpenterDiscovery(p *platform, report reporter) {
	for _, c := range withKarpenter(p) {
		// Only in a VPC that is made here is all that could be selected known.
		if vpc := c.ControlPlane.Vpc(); vpc == nil || !vpc.FullyDeclared() || len(p.Of("aws_ec2_tag")) > 0 {
			continue
		}
		for _, class := range nodeClasses(p, c) {
			check := func(key string, candidates []*block) {
				if every(class.Spec.Get(key).Items(), func(term value) bool {
					return !slices.ContainsFunc(candidates, func(b *block) bool { return mayHaveTags(b, term.Get("tags")) })
				}) {
					report(class.Block, "nothing has the tags of its %s", key)
				}
			}
			check("subnetSelectorTerms", p.Of("aws_subnet"))
			check("securityGroupSelectorTerms", append(p.Of("aws_security_group"), c.Block))
		}
	}
}

// mayHaveTags takes a cluster for the security group that EKS makes and tags for it.
func mayHaveTags(b *block, wanted value) bool {
	return !slices.ContainsFunc(wanted.Keys(), func(key string) bool {
		own, pattern := b.Get("tags", key).Or(b.Provider().Get("default_tags", "tags", key)), wanted.Get(key)
		matches, _ := path.Match(pattern.Text(), own.Text()) // a malformed pattern matches nothing
		ofEKS := b.Type == "aws_eks_cluster" && (key == "Name" || key == "aws:eks:cluster-name" || path.Dir(key) == "kubernetes.io/cluster")
		return !ofEKS && wanted.WithText(key).Known() && (own.Absent() || own.Known() && pattern.Known() && !matches)
	})
}

// karpenterRoles are those that the node classes name, or else those that the controller may pass to EC2.
func karpenterRoles(p *platform, c *cluster) (roles []*block) {
	add := func(role *block) {
		if role != nil && role.Type == "aws_iam_role" && !slices.Contains(roles, role) {
			roles = append(roles, role)
		}
	}
	for _, class := range nodeClasses(p, c) {
		add(class.Role())
	}
	if len(nodeClasses(p, c)) > 0 {
		return roles
	}
	for _, b := range bindingsIn(p, c) {
		grants, _ := topology.Grants(b.role)
		for _, grant := range grants {
			for _, statement := range topology.Allowing(grant.Document) {
				if b.account.Is(karpenterChart) && topology.Covers(statement, "iam:PassRole") == topology.Yes {
					for _, resource := range statement.Get("Resource").Items() {
						add(b.at.Link(resource, "aws_iam_role"))
					}
				}
			}
		}
	}
	return roles
}

func checkKarpenterProfile(p *platform, report reporter) {
	for _, c := range withKarpenter(p) {
		unable := slices.ContainsFunc(bindingsIn(p, c), func(b binding) bool {
			verdict, _ := topology.May(b.role, topology.Right{Action: "iam:CreateInstanceProfile"})
			return b.account.Is(karpenterChart) && verdict == topology.No
		})
		for _, class := range nodeClasses(p, c) {
			if unable && !class.Spec.Get("role").Absent() {
				report(class.Block, "the class %s names a role, and the controller is not allowed iam:CreateInstanceProfile", class.Name.Text())
			}
		}
	}
}

func checkKarpenterAdmitted(p *platform, report reporter) {
	for _, c := range withKarpenter(p) {
		for _, role := range karpenterRoles(p, c) {
			if verdict, _ := admitted(p, &fleet{Cluster: c, Role: role, RoleArn: role.Attribute("arn")}); verdict == topology.No {
				report(role, "nothing admits it to %s as a node", c)
			}
		}
	}
}

func checkKarpenterOrder(p *platform, report reporter) {
	for _, c := range withKarpenter(p) {
		controller, definitions := c.Release(karpenterChart), c.Release("karpenter-crd")
		if definitions != nil && isOff(controller.Get("skip_crds")) && isOff(definitions.Get("take_ownership")) &&
			!controller.MayWait(definitions.Block) {
			report(controller.Block, "it does not wait for %s", definitions)
		}
	}
}

func checkKarpenterVersion(p *platform, report reporter) {
	for _, c := range withKarpenter(p) {
		release, kubernetes := c.Release(karpenterChart), c.Get("version").Text()
		if version := release.Get("version"); version.Known() && eksfacts.KarpenterTooOld(version.Text(), kubernetes) {
			report(release.Block, "it is %s, and Kubernetes %s needs %s or later", version, kubernetes, eksfacts.LeastKarpenter(kubernetes))
		}
	}
}

func checkKarpenterDrainsAlone(p *platform, report reporter) {
	for _, c := range withKarpenter(p) {
		handler := c.Release("aws-node-termination-handler")
		if handler == nil || c.Release(karpenterChart).Value("settings", "interruptionQueue").Absent() {
			continue
		}
		confines := []string{
			"enableSqsTerminationDraining", "daemonsetNodeSelector", "daemonsetAffinity", "linuxNodeSelector", "linuxAffinity",
			"nodeSelector", "affinity",
		}
		if every(confines, func(key string) bool { return isOff(handler.Value(key)) }) {
			report(handler.Block, "it runs on every node, and %s handles the interruptions of its own", c.Release(karpenterChart))
		}
	}
}
