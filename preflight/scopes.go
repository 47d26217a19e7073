package preflight

import (
	"slices"

	"github.com/drydock/drydock/internal/analysis/topology"
)

const notInCluster = "its cluster is not made here"

// ofType is the scope of a rule that reads some arguments of a type.
func ofType(kind string, arguments ...string) scope {
	return func(s *subject, see seer) {
		for _, b := range s.Of(kind) {
			see(b, valueDoubt(b, arguments...))
		}
	}
}

func ofAll(scopes ...scope) scope {
	return func(s *subject, see seer) {
		for _, one := range scopes {
			one(s, see)
		}
	}
}

func ofClusters(arguments ...string) scope { return ofType("aws_eks_cluster", arguments...) }

func ofResources(s *subject, see seer) {
	for _, stack := range s.Stacks {
		for _, b := range stack.Resources() {
			see(b)
		}
	}
}

// ofNodes is the scope of a rule about the groups of nodes that pass a test.
func ofNodes(test func(*fleet) bool, doubts func(*platform, *fleet) []string) scope {
	return func(s *subject, see seer) {
		for _, f := range s.Fleets {
			if f.Kind != topology.Machines && test(f) {
				if see(f.Block, doubtIf(f.Cluster == nil, notInCluster)); f.Cluster != nil {
					see(f.Block, doubts(s.platform, f)...)
				}
			}
		}
	}
}

func anyFleet(*fleet) bool { return true }

func wayDoubts(p *platform, f *fleet) []string {
	return []string{subnetDoubt(f.Place), doubtIf(slices.ContainsFunc(f.Place.Subnets, func(subnet *block) bool {
		return p.WayTo(f.Place, subnet, "ecr.dkr").Verdict == topology.Maybe
	}), "its routes lead to something that cannot be followed")}
}

func firewallDoubts(p *platform, f *fleet) []string {
	return []string{groupDoubt(p, f.Place), groupDoubt(p, f.Cluster.ControlPlane)}
}

var (
	ofNodeGroups    = ofNodes(anyFleet, func(*platform, *fleet) []string { return nil })
	ofNodeSubnets   = ofNodes(anyFleet, func(_ *platform, f *fleet) []string { return []string{subnetDoubt(f.Place)} })
	ofNodeWays      = ofNodes(anyFleet, wayDoubts)
	ofNodeFirewalls = ofNodes(anyFleet, firewallDoubts)
	ofEfa           = ofNodes(usesEfa, func(p *platform, f *fleet) []string { return []string{subnetDoubt(f.Place), groupDoubt(p, f.Place)} })
	ofHyperPod      = ofNodes(func(f *fleet) bool { return f.Kind == topology.HyperPod }, func(*platform, *fleet) []string { return nil })

	ofSizes = ofNodes(anyFleet, func(_ *platform, f *fleet) []string {
		return []string{doubtIf(!f.Min.Known() || !f.Desired.Known() || !f.Max.Known(), "its sizes are not known before the apply")}
	})
	ofImages = ofNodes(func(f *fleet) bool { return f.Kind != topology.HyperPod }, func(_ *platform, f *fleet) []string {
		return []string{doubtIf(f.Image().Architecture == "", "its image is not one of AWS's by name"), doubtIf(len(knownTypes(f)) < len(f.Types), "an instance type of it is not known")}
	})
	ofTemplates = ofNodes(func(f *fleet) bool { return f.Template != nil || f.Foreign }, func(_ *platform, f *fleet) []string {
		return []string{doubtIf(f.Foreign, "its launch template is not made here")}
	})
	ofUserData = ofAll(ofTemplates, ofNodes(hasSettings, func(_ *platform, f *fleet) []string {
		return []string{doubtIf(f.UserData.WhollyUnknown(), "its user data cannot be read before the apply")}
	}))
	ofAdmission = ofNodes(func(f *fleet) bool { return f.Kind == topology.SelfManaged }, func(p *platform, f *fleet) []string {
		verdict, _ := admitted(p, f)
		return []string{doubtIf(verdict == topology.Maybe, "its role may be admitted from elsewhere")}
	})
	ofMachineRoles = ofAll(ofClusterRoles, ofNodes(func(f *fleet) bool { return f.Kind != topology.HyperPod }, func(_ *platform, f *fleet) []string {
		return []string{roleDoubt(f.Role, workerRight, pullRight)}
	}))
	ofAddons   = ofInCluster("aws_eks_addon", "addon_name", "configuration_values")
	ofEntries  = ofInCluster(accessEntryType)
	ofLustre   = ofType(lustreType, "subnet_ids", "security_group_ids")
	ofEfs      = ofType("aws_efs_mount_target", "subnet_id", "security_groups")
	ofPolicies = ofAll(ofType("aws_iam_policy", "policy"), ofType("aws_iam_role_policy", "policy"))
)

func ofClusterRoles(s *subject, see seer) {
	for _, c := range s.Clusters {
		see(c.Block, roleDoubt(c.Link(c.Get("role_arn"), "aws_iam_role"), clusterRight))
	}
}

func ofControlPlanes(s *subject, see seer) {
	for _, c := range s.Clusters {
		_, known := c.ControlPlane.Zones()
		see(c.Block, subnetDoubt(c.ControlPlane), doubtIf(!known, "its zones are not known before the apply"))
	}
}

func ofHostedWays(s *subject, see seer) {
	for _, f := range hostedFleets(s.platform) {
		see(f.Block, wayDoubts(s.platform, f)...)
	}
}

func ofInCluster(kind string, arguments ...string) scope {
	return func(s *subject, see seer) {
		for _, b := range s.Of(kind) {
			see(b, doubtIf(s.ClusterOf(b) == nil, notInCluster), valueDoubt(b, arguments...))
		}
	}
}

func ofObjects(s *subject, see seer) {
	for _, stack := range s.Stacks {
		for _, b := range topology.Where(stack.Resources(), topology.IsKubernetes) {
			see(b, doubtIf(s.ClusterOf(b) == nil, "its provider does not point at a cluster that is made here"))
		}
	}
}

// ofPlacement is about add-ons whose pods need a node. Auto Mode makes one for any.
func ofPlacement(s *subject, see seer) {
	eachInstalled(s.platform, func(c *cluster, i installed) {
		if i.Pods.Replicas > 0 && !c.AutoMode() {
			see(i.at, doubtIf(!s.KnowsItsFirstNodes(c), "its cluster may have nodes that are not made here"))
		}
	})
}

func ofControllers(s *subject, see seer) {
	eachInstalled(s.platform, func(c *cluster, i installed) {
		if _, complete := c.Attached("aws_eks_pod_identity_association", "cluster_name"); i.ServiceAccount.NeedsRole {
			see(i.at, doubtIf(!complete, "its role may be bound from elsewhere"), valueDoubt(i.at, "values"))
		}
	})
}

func ofBindings(s *subject, see seer) {
	for _, c := range s.Clusters {
		for _, b := range bindingsIn(s.platform, c) {
			see(b.at, roleDoubt(b.role))
		}
	}
}

func ofCharts(s *subject, see seer) {
	for _, r := range s.Releases {
		rendered := slices.ContainsFunc(s.charts(), func(c renderedChart) bool { return c.Release == r })
		see(r.Block, doubtIf(r.Cluster == nil, notInCluster), doubtIf(!rendered, "its chart is in a repository, and is not read"))
	}
}

func ofIstio(s *subject, see seer) {
	for _, r := range topology.Where(s.Releases, func(r *topology.Release) bool { return r.Chart == istiod }) {
		see(r.Block, doubtIf(r.Cluster == nil, notInCluster))
	}
}

func ofLustreVolumes(s *subject, see seer) {
	for _, volume := range s.LustreVolumes() {
		see(volume.Block, doubtIf(volume.Cluster == nil, notInCluster))
	}
}

func ofNomad(s *subject, see seer) {
	for _, f := range s.Fleets {
		if server, client := f.NomadRoles(); server || client {
			see(f.Block, groupDoubt(s.platform, f.Place))
		}
	}
}

func ofImported(s *subject, see seer) {
	for _, c := range topology.Where(s.Clusters, func(c *cluster) bool { return c.Imported }) {
		see(c.Block, doubtIf(c.Unsure(), "a plan alone does not tell what it ignores"))
	}
}

func ofNamespaces(s *subject, see seer) {
	for _, c := range s.Clusters {
		for _, n := range s.namespacesOf(c) {
			see(n.at)
		}
	}
}
