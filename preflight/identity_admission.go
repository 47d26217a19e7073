package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

const accessEntryType = "aws_eks_access_entry"

var admissionRules = []Rule{
	{
		ID: "node-role-not-admitted", Summary: "A self-managed group's role has no access entry and no aws-auth row.", check: checkAdmitted,
		Consequence: "The instances run and are billed, but never join.",
		Remedy:      "Give the role an access entry of type EC2_LINUX.",
		scope:       ofAdmission,
	},
	{
		ID: "duplicate-access-entry", Summary: "A principal would get two access entries.", check: checkDuplicateEntries,
		Consequence: "The second fails with 409 ResourceInUseException.",
		Remedy:      "Keep one entry, and associate several policies with it. EKS makes a managed group's entry itself.",
		scope:       ofEntries,
	},
	{
		ID: "aws-auth-drops-role", Summary: "Terraform owns aws-auth and leaves a managed group's role out.", check: checkAwsAuthRows,
		Consequence: "EKS adds the row and the next apply removes it, so the group turns DEGRADED.",
		Remedy:      "List every node role in mapRoles, or use access entries alone.",
		scope:       ofAwsAuth,
	},
	{
		ID: "deployer-entry-unpinned", Severity: Warning, Summary: "An access entry follows whoever runs Terraform.", check: checkDeployerEntry,
		Consequence: "A colleague's deploy replaces the entry and locks the first deployer out.",
		Remedy:      "Name a fixed role, or ignore changes to principal_arn.",
		scope:       ofEntries,
	},
	{
		ID: "access-entries-off", Summary: "A cluster has access entries, and its authentication mode is CONFIG_MAP.", check: checkEntriesAccepted,
		Consequence: "EKS refuses the entry with a 400, after the cluster is built.",
		Remedy:      "Set access_config.authentication_mode to API or API_AND_CONFIG_MAP.",
		scope:       ofEntries,
	},
	{
		ID: "role-lacks-rights", Summary: "The role of a cluster, its nodes or its CNI lacks a policy that it needs.", check: checkMachineRights,
		Consequence: "The nodes never turn Ready, or EKS refuses the role.",
		Remedy:      "Attach the policy that the finding names.",
		scope:       ofMachineRoles,
	},
}

var (
	clusterRight = topology.Right{Action: "ec2:DescribeInstances", Policies: []string{"AmazonEKSClusterPolicy"}}
	workerRight  = topology.Right{Action: "eks:DescribeCluster", Policies: []string{"AmazonEKSWorkerNodePolicy", "AmazonEKSWorkerNodeMinimalPolicy"}}
	pullRight    = topology.Right{Action: "ecr:BatchGetImage", Policies: []string{"AmazonEC2ContainerRegistryPullOnly", "AmazonEC2ContainerRegistryReadOnly"}}
	cniRight     = topology.Right{Action: "ec2:AssignPrivateIpAddresses", Policies: []string{"AmazonEKS_CNI_Policy"}}
)

// isRole reports whether an ARN is that of a fleet's role.
func isRole(f *fleet, arn value) topology.Verdict {
	role, _ := arn.Ref()
	switch {
	case f.Role != nil && role == f.Role, arn.Text() != "" && arn.Text() == f.RoleArn.Text():
		return topology.Yes
	case f.RoleArn.Known() && strings.HasSuffix(arn.Text(), "/"+f.RoleArn.Text()):
		return topology.Yes
	case f.Role != nil && (role != nil && role.Type == f.Role.Type || arn.Known() && !f.Role.Imported):
		return topology.No
	}
	return topology.Maybe
}

func awsAuthMaps(p *platform, c *cluster) []*block {
	return topology.Where(p.Of("kubernetes_config_map_v1", "kubernetes_config_map", "kubernetes_config_map_v1_data"), func(b *block) bool {
		return b.Get("metadata", "name").Is("aws-auth") && (p.ClusterOf(b) == c || p.ClusterOf(b) == nil)
	})
}

func ofAwsAuth(s *subject, see seer) {
	for _, c := range s.Clusters {
		for _, b := range awsAuthMaps(s.platform, c) {
			see(b, valueDoubt(b, "data"), doubtIf(b.Unsure(), "a plan alone does not tell what it ignores"))
		}
	}
}

func hasRow(f *fleet, awsAuth *block) topology.Verdict {
	verdict := topology.No
	for _, row := range awsAuth.Get("data", "mapRoles").Document().Items() {
		verdict = max(verdict, isRole(f, row.Get("rolearn")))
	}
	return verdict
}

func mayWriteAwsAuth(p *platform) bool {
	return slices.ContainsFunc(p.Of("kubernetes_manifest", "kubectl_manifest"), func(b *block) bool {
		name := topology.Manifest(b).Get("metadata", "name")
		return !name.Known() || name.Is("aws-auth")
	})
}

// admitted reports whether a fleet's role may join as a node, and returns the resources that surely admit it.
func admitted(p *platform, f *fleet) (topology.Verdict, []*block) {
	c := f.Cluster
	entries, complete := c.Attached(accessEntryType, "cluster_name")
	verdict := max(topology.Sure(slices.ContainsFunc(c.Fleets, func(other *fleet) bool {
		return other.Kind == topology.Managed && isRole(f, other.RoleArn) == topology.Yes
	})), min(topology.Sure(!complete || f.RoleArn.Absent() || mayWriteAwsAuth(p)), topology.Maybe))
	var by []*block
	count := func(b *block, admits topology.Verdict) {
		if verdict = max(verdict, admits); admits == topology.Yes {
			by = append(by, b)
		}
	}
	for _, entry := range entries {
		if kind := entry.Get("type"); !kind.Absent() && !kind.Is("STANDARD") {
			count(entry, isRole(f, entry.Get("principal_arn")))
		}
	}
	if !c.Get("access_config", "authentication_mode").Is("API") {
		for _, awsAuth := range awsAuthMaps(p, c) {
			count(awsAuth, hasRow(f, awsAuth))
		}
	}
	return verdict, by
}

func checkAdmitted(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		if f.Kind != topology.SelfManaged {
			continue
		}
		if f.Template != nil && f.Template.Get("iam_instance_profile").Absent() {
			report(f.Block, "its launch template gives the nodes no role at all")
		} else if verdict, _ := admitted(p, f); verdict == topology.No {
			report(f.Block, "nothing admits its role to %s as a node", f.Cluster)
		}
	}
}

func checkDuplicateEntries(p *platform, report reporter) {
	type principal struct{ region, cluster, arn string }
	first := map[principal]*block{}
	for _, entry := range p.Of(accessEntryType) {
		arn, c := entry.Get("principal_arn"), p.ClusterOf(entry)
		key := principal{entry.Region().Text(), entry.Get("cluster_name").Text(), arn.Text()}
		if earlier := first[key]; earlier != nil {
			report(entry, "%s already has the entry %s", arn, earlier)
			continue
		}
		first[key] = entry
		if c == nil {
			continue
		}
		for _, f := range c.Fleets {
			// An entry that is there first is used; one that comes later collides with EKS's own.
			if f.Kind == topology.Managed && isRole(f, arn) == topology.Yes && !f.MayWait(entry) {
				report(entry, "EKS makes an entry for this role when it creates %s", f)
			}
		}
		if isCaller(arn) && c.Get("access_config", "bootstrap_cluster_creator_admin_permissions").Is("true") {
			report(entry, "EKS makes an entry for the creator, since bootstrap_cluster_creator_admin_permissions is on")
		}
	}
}

func checkAwsAuthRows(p *platform, report reporter) {
	for _, c := range p.Clusters {
		if c.Get("access_config", "authentication_mode").Is("API") {
			continue
		}
		for _, awsAuth := range awsAuthMaps(p, c) {
			for _, f := range c.Fleets {
				if f.Kind == topology.Managed && p.ClusterOf(awsAuth) == c && !awsAuth.Ignores("data") && !awsAuth.Unsure() && hasRow(f, awsAuth) == topology.No {
					report(awsAuth, "mapRoles has no row for the role of %s", f)
				}
			}
		}
	}
}

func isCaller(arn value) bool {
	source, _ := arn.Ref()
	if source != nil && source.Type == "data.aws_iam_session_context" {
		source, _ = source.Get("arn").Ref()
	}
	return source != nil && source.Type == "data.aws_caller_identity"
}

func checkDeployerEntry(p *platform, report reporter) {
	for _, entry := range p.Of(accessEntryType) {
		pinned := entry.Unsure() || entry.Ignores("principal_arn") || slices.ContainsFunc(entry.Uses(), func(b *block) bool { return b.Ignores("input") })
		if isCaller(entry.Get("principal_arn")) && !pinned {
			report(entry, "its principal is the caller, read anew at each plan")
		}
	}
}

func checkEntriesAccepted(p *platform, report reporter) {
	for _, c := range p.Clusters {
		entries, _ := c.Attached(accessEntryType, "cluster_name")
		if mode := c.Get("access_config", "authentication_mode"); len(entries) > 0 && (mode.Is("CONFIG_MAP") || mode.Absent() && !c.Imported && !c.AutoMode()) {
			report(entries[0], "%s admits only by aws-auth", c)
		}
	}
}

func reportLacking(report reporter, role *block, rights ...right) {
	for _, needed := range rights {
		if may, _ := topology.May(role, needed); may == topology.No {
			report(role, "it lacks %s", needed.Policies[0])
		}
	}
}

func checkMachineRights(p *platform, report reporter) {
	for _, c := range p.Clusters {
		reportLacking(report, c.Link(c.Get("role_arn"), "aws_iam_role"), clusterRight)
		cni, exists := c.Addon("vpc-cni")
		own := topology.Where(bindingsIn(p, c), func(b binding) bool { return b.at == cni || b.account.Is("aws-node") })
		for _, b := range own {
			reportLacking(report, b.role, cniRightIn(c))
		}
		for _, f := range topology.Where(c.Fleets, func(f *fleet) bool { return f.Kind != topology.HyperPod }) {
			reportLacking(report, f.Role, workerRight, pullRight)
			// EKS installs the CNI unasked, and a managed group fails before anything could give that a role of its own.
			bundled := exists == topology.No && !c.Get("bootstrap_self_managed_addons").Is("false") && f.Kind == topology.Managed && len(p.Objects(c)) == 0
			if (exists == topology.Yes || bundled) && len(own) == 0 && !isWindows(f) {
				reportLacking(report, f.Role, cniRightIn(c))
			}
		}
	}
}
