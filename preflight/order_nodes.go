package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
)

const addDependency = "Add it to depends_on, or across cdktf stacks call AddDependency."

var nodeOrderRules = []Rule{
	{
		ID: "nodes-before-cni", Summary: "The CNI comes after the nodes, or the cluster has none.", check: checkCNIFirst, warn: warnCNIRace,
		Consequence: "The nodes stay NotReady, and their group fails after 20 to 35 minutes.",
		Remedy:      "Create the vpc-cni add-on before the nodes: in terraform-aws-eks, set its before_compute.",
		scope:       ofNodeGroups,
	},
	{
		ID: "machines-before-rights", Severity: Warning, Summary: "A cluster or nodes do not wait for their role's policies or their admission.", check: checkRightsFirst,
		Consequence: "They may start without their rights and fail; on destroy they lose them first, and leave interfaces behind.",
		Remedy:      addDependency,
		scope:       ofMachineRoles,
	},
	{
		ID: "nodes-before-route", Severity: Warning, Summary: "Nodes do not wait for the route or endpoint that they boot through.", check: checkRoutesFirst,
		Consequence: "They may boot with no way out; on destroy the way goes while they still need it.",
		Remedy:      addDependency,
		scope:       ofNodeWays,
	},
	{
		ID: "lustre-before-rules", Summary: "A Lustre file system does not wait for its security group's rules.", check: checkLustreRulesFirst,
		Consequence: "FSx sometimes refuses it with InvalidNetworkSettings, about port 988.",
		Remedy:      addDependency,
		scope:       ofLustre,
	},
	{
		ID: "hyperpod-before-prerequisites", Summary: "HyperPod does not wait for its dependency chart, its script or its role's policies.", check: checkHyperPodPrerequisites,
		Consequence: "The cluster fails to create and rolls back.",
		Remedy:      "Create it first. " + addDependency,
		scope:       ofHyperPod,
	},
	{
		ID: "security-group-cycle", Summary: "Two security groups name each other in inline rules.", check: checkGroupCycles,
		Consequence: "Terraform cannot order them, and AWS deletes neither while the other names it.",
		Remedy:      "Write the rules as aws_vpc_security_group_ingress_rule and aws_vpc_security_group_egress_rule.",
		scope:       ofType("aws_security_group"),
	},
}

func checkCNIFirst(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		if !f.Cluster.Get("bootstrap_self_managed_addons").Is("false") {
			continue // EKS installs a CNI with the cluster
		}
		addon, exists := f.Cluster.Addon("vpc-cni")
		otherCNI := slices.ContainsFunc(f.Cluster.Releases, func(r *topology.Release) bool {
			return slices.Contains([]string{"aws-vpc-cni", "cilium", "tigera-operator", "calico", "flannel"}, r.Chart)
		})
		switch {
		case exists == topology.No && !otherCNI:
			report(f.Block, "its cluster has bootstrap_self_managed_addons off and no vpc-cni add-on")
		case exists == topology.Yes && f.Kind == topology.Managed && addon.Waits(f.Block):
			report(f.Block, "it does not wait for %s, which waits for it", addon)
		}
	}
}

// warnCNIRace leaves out a CNI that a destroy preserves: made beside the nodes, it is there before they boot.
func warnCNIRace(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		addon, _ := f.Cluster.Addon("vpc-cni")
		if addon == nil || !f.Cluster.Get("bootstrap_self_managed_addons").Is("false") || f.MayWait(addon) {
			continue
		}
		if later := addon.Waits(f.Block); later && f.Kind != topology.Managed || !later && !addon.Get("preserve").Is("true") {
			report(f.Block, "it does not wait for %s", addon)
		}
	}
}

func checkRightsFirst(p *platform, report reporter) {
	check := func(at, role *block, rights ...topology.Right) {
		for _, right := range rights {
			if _, grants := topology.May(role, right); len(grants) > 0 && !waitsForOne(at, grants) {
				report(at, "it does not wait for %s", grants[0])
			}
		}
	}
	for _, c := range p.Clusters {
		check(c.Block, c.Link(c.Get("role_arn"), "aws_iam_role"), clusterRight)
	}
	for _, f := range p.Nodes() {
		if f.Kind == topology.HyperPod {
			continue
		}
		check(f.Block, f.Role, workerRight, pullRight, cniRightIn(f.Cluster))
		if _, by := admitted(p, f); f.Kind == topology.SelfManaged && len(by) > 0 && !waitsForOne(f.Block, by) {
			report(f.Block, "it does not wait for %s", by[0])
		}
	}
}

func checkRoutesFirst(p *platform, report reporter) {
	for _, f := range p.Nodes() {
		var needed []*block
		for _, subnet := range f.Place.KnownSubnets() {
			for _, service := range bootServices {
				needed = append(needed, p.WayTo(f.Place, subnet, service).Through...)
			}
		}
		if i := slices.IndexFunc(needed, func(b *block) bool { return !f.MayWait(b) }); i >= 0 {
			report(f.Block, "it does not wait for %s", needed[i])
		}
	}
}

func checkLustreRulesFirst(p *platform, report reporter) {
	for _, fileSystem := range p.Of(lustreType) {
		place := topology.LustrePlace(fileSystem)
		for _, direction := range []topology.Direction{topology.Ingress, topology.Egress} {
			if _, rules := p.Permits(place, direction, topology.TCP(lustrePort), topology.Peer(place)); len(rules) > 0 && !waitsForOne(fileSystem, rules) {
				report(fileSystem, "it does not wait for %s", rules[0])
			}
		}
	}
}

func checkHyperPodPrerequisites(p *platform, report reporter) {
	for _, f := range topology.Where(p.Fleets, func(f *fleet) bool { return f.Kind == topology.HyperPod }) {
		var needed []*block
		grants, _ := topology.Grants(f.Role)
		for _, grant := range grants {
			needed = append(needed, grant.At)
		}
		script := f.Spec.Get("LifeCycleConfig")
		for _, object := range p.Of("aws_s3_object") {
			if "s3://"+object.Get("bucket").Text()+"/"+object.Get("key").Text() == strings.TrimSuffix(script.Get("SourceS3Uri").Text(), "/")+"/"+script.Get("OnCreate").Text() {
				needed = append(needed, object)
			}
		}
		if c := f.Cluster; c != nil {
			charts := topology.Where(c.Releases, func(r *topology.Release) bool {
				return strings.Contains(strings.ToLower(r.Get("chart").Text()+r.Get("name").Text()), "hyperpod")
			})
			if len(c.Releases) == 0 && c.FullyDeclared() {
				report(f.Block, "its EKS cluster has no Helm release, so it lacks HyperPod's dependency chart")
			} else if every(charts, func(r *topology.Release) bool { return !f.MayWait(r.Block) }) {
				needed = append(needed, charts[0].Block)
			}
		}
		for _, b := range needed {
			if !f.MayWait(b) {
				report(f.Block, "it does not wait for %s", b)
			}
		}
	}
}

func checkGroupCycles(p *platform, report reporter) {
	for _, group := range p.Of("aws_security_group") {
		for _, other := range group.Uses() {
			if other.Type == group.Type && other.Waits(group) && group.Name < other.Name {
				report(group, "it and %s name each other", other)
			}
		}
	}
}
