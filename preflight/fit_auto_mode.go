package preflight

import (
	"slices"

	"github.com/drydock/drydock/internal/analysis/topology"
)

var autoModeRules = []Rule{
	{
		ID: "auto-mode-settings", Summary: "A cluster's settings do not fit Auto Mode.", check: checkAutoMode, scope: ofAutoMode,
		Consequence: "EKS refuses the cluster with a 400.",
		Remedy:      "Switch compute, block storage and load balancing on together, with bootstrap_self_managed_addons off, access entries on, and a node role just if there are node pools.",
	},
	{
		ID: "auto-mode-roles", Summary: "The role of an Auto Mode cluster, or of its nodes, lacks a right or a trust.", check: checkAutoModeRoles, scope: ofAutoMode,
		Consequence: "The cluster is created, and never gets a node.",
		Remedy:      "Attach the policy that the finding names. The cluster's role must trust EKS with sts:TagSession too.",
	},
	{
		ID: "auto-mode-node-class", Summary: "A NodeClass is named default, or its role is not admitted as Auto Mode's nodes are.",
		check: checkAutoModeClasses, scope: ofAutoMode,
		Consequence: "The apply succeeds, and the pools of that class get no node.",
		Remedy:      "Give the class another name, and its role an access entry of type EC2 with the policy AmazonEKSAutoNodePolicy.",
	},
}

var (
	computeRight  = topology.Right{Action: "ec2:CreateFleet", Policies: []string{"AmazonEKSComputePolicy"}}
	autoNodeRight = topology.Right{Action: "eks-auth:AssumeRoleForPodIdentity", Policies: []string{"AmazonEKSWorkerNodeMinimalPolicy", "AmazonEKSWorkerNodePolicy"}}
)

func ofAutoMode(s *subject, see seer) {
	for _, c := range topology.Where(s.Clusters, (*cluster).AutoMode) {
		see(c.Block, roleDoubt(c.Link(c.Get("role_arn"), "aws_iam_role"), computeRight))
	}
}

func checkAutoMode(p *platform, report reporter) {
	for _, c := range topology.Where(p.Clusters, func(c *cluster) bool { return c.Get("compute_config", "enabled").Is("true") }) {
		if isOff(c.Get("storage_config", "block_storage", "enabled")) || isOff(c.Get("kubernetes_network_config", "elastic_load_balancing", "enabled")) {
			report(c.Block, "it has Auto Mode's compute without both its block storage and its load balancing")
		}
		// A cluster that exists keeps what it was created with.
		if bootstrap := c.Get("bootstrap_self_managed_addons"); (bootstrap.Absent() || bootstrap.Is("true")) && !c.Ignores("bootstrap_self_managed_addons") && !c.Unsure() {
			report(c.Block, "it has Auto Mode, and bootstrap_self_managed_addons is on")
		}
		if c.Get("access_config", "authentication_mode").Is("CONFIG_MAP") {
			report(c.Block, "it has Auto Mode, and admits only by aws-auth")
		}
		if compute := c.Get("compute_config"); compute.Get("node_pools").Absent() != compute.Get("node_role_arn").Absent() {
			report(c.Block, "it has one of node_pools and node_role_arn without the other")
		}
	}
}

func checkAutoModeRoles(p *platform, report reporter) {
	for _, c := range topology.Where(p.Clusters, (*cluster).AutoMode) {
		own, nodes := c.Link(c.Get("role_arn"), "aws_iam_role"), c.Link(c.Get("compute_config", "node_role_arn"), "aws_iam_role")
		reportLacking(report, own, computeRight)
		reportLacking(report, nodes, autoNodeRight, pullRight)
		reportUntrusted(report, own, "eks", "sts:TagSession", c.Block)
		reportUntrusted(report, nodes, "ec2", "sts:AssumeRole", c.Block)
	}
}

func checkAutoModeClasses(p *platform, report reporter) {
	for _, c := range topology.Where(p.Clusters, (*cluster).AutoMode) {
		builtIn := c.Get("compute_config", "node_role_arn")
		entries, complete := c.Attached(accessEntryType, "cluster_name")
		for _, class := range topology.Where(p.NodeClasses(c), func(class topology.NodeClass) bool { return class.OfAutoMode }) {
			if class.Name.Is("default") && !builtIn.Absent() {
				report(class.Block, "its NodeClass is named default, as is the one that EKS keeps for the built-in pools")
			}
			role := class.Role()
			if role == nil || !complete {
				continue
			}
			nodes := &fleet{Cluster: c, Role: role, RoleArn: role.Attribute("arn")}
			admits := func(entry *block) bool {
				kind := entry.Get("type")
				return (kind.Is("EC2") || !kind.Absent() && !kind.Known()) && isRole(nodes, entry.Get("principal_arn")) != topology.No
			}
			if (builtIn.Absent() || isRole(nodes, builtIn) == topology.No) && !slices.ContainsFunc(entries, admits) {
				report(class.Block, "%s, the role of its NodeClass, has no access entry of type EC2", role)
			}
		}
	}
}
