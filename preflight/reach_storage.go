package preflight

import (
	"slices"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/input/check"
)

const (
	lustreType = "aws_fsx_lustre_file_system"
	lustrePort = 988
	nfsPort    = 2049
)

var storageReachRules = []Rule{
	{
		ID: "lustre-unreachable", Summary: "Lustre's servers cannot reach each other, or nodes cannot reach them.", check: checkLustreReach,
		Consequence: "FSx refuses the file system with InvalidNetworkSettings, or mounts time out.",
		Remedy:      "Admit TCP 988 and 1018-1023 to the file system's security group from itself and from its clients'.",
		scope:       ofLustre,
	},
	{
		ID: "nfs-unreachable", Summary: "Clients cannot reach a mount target of EFS.", check: checkNFSReach,
		Consequence: "Mounts time out.",
		Remedy:      "Admit TCP 2049 to the mount targets' security group from the clients'.",
		scope:       ofEfs,
	},
	{
		ID: "nfs-open-to-all", Summary: "A mount target admits every address.", check: checkNFSExposure,
		Consequence: "Whatever is routed to the VPC can mount the file system, unless its policy refuses.",
		Remedy:      "Admit only the clients' security group.",
		scope:       ofEfs,
	},
	{
		ID: "efs-zone-uncovered", Summary: "Clients are in a zone that has no mount target.", check: checkEfsZones,
		Consequence: "The file system's name does not resolve there, so mounts fail.",
		Remedy:      "Add a mount target in that zone, or keep the clients to the zones that have one.",
		scope:       ofEfs,
	},
	{
		ID: "vpc-dns-off", Summary: "A VPC that holds EKS or EFS lacks DNS support or host names.", check: checkVpcDNS,
		Consequence: "Nodes cannot register, and the names of file systems and private endpoints do not resolve.",
		Remedy:      "Set enable_dns_support and enable_dns_hostnames.",
		scope:       ofAll(ofControlPlanes, ofEfs),
	},
	{
		ID: "nomad-unreachable", Summary: "Nomad's servers cannot reach each other, or clients cannot reach them.", check: checkNomadReach,
		Consequence: "No leader is elected, or the clients never register.",
		Remedy:      "Admit TCP 4647 from clients and servers, and TCP and UDP 4648 from servers.",
		scope:       ofNomad,
	},
}

func checkLustreReach(p *platform, report reporter) {
	for _, fileSystem := range p.Of(lustreType) {
		place := topology.LustrePlace(fileSystem)
		if why := p.Blocked(place, place, topology.TCP(lustrePort)); why != "" {
			report(fileSystem, "its servers cannot reach each other: %s", why)
		}
	}
	for _, volume := range p.LustreVolumes() {
		if volume.FileSystem == nil || volume.Cluster == nil {
			continue
		}
		for _, f := range volume.Cluster.Fleets {
			if why := p.Blocked(f.Place, topology.LustrePlace(volume.FileSystem), topology.TCP(lustrePort)); why != "" {
				report(f.Block, "%s cannot reach %s: %s", f.Noun(), volume.FileSystem, why)
			}
		}
	}
}

func checkNFSReach(p *platform, report reporter) {
	for _, efs := range p.EfsSystems() {
		for _, target := range efs.Targets {
			place := topology.TargetPlace(target)
			for _, f := range efs.Clients {
				if why := p.Blocked(f.Place, topology.Place{Groups: place.Groups}, topology.TCP(nfsPort)); why != "" {
					report(f.Block, "%s cannot reach %s: %s", f.Noun(), efs, why)
				}
			}
			// Where the clients are not known, a group that admits something else is still a mistake.
			anyone := func(topology.Rule) topology.Verdict { return topology.Yes }
			hasRules := slices.ContainsFunc(place.Groups, func(group *block) bool {
				rules, _ := p.Rules(group, topology.Ingress)
				return len(rules) > 0
			})
			if admits, _ := p.Permits(place, topology.Ingress, topology.TCP(nfsPort), anyone); admits == topology.No && hasRules && len(efs.Clients) == 0 {
				report(efs.Block, "the rules of %s admit no one to TCP 2049", topology.GroupNames(place))
			}
		}
	}
}

func checkNFSExposure(p *platform, report reporter) {
	for _, target := range p.Of("aws_efs_mount_target") {
		_, rules := p.Permits(topology.TargetPlace(target), topology.Ingress, topology.TCP(nfsPort), func(r topology.Rule) topology.Verdict { return topology.Sure(r.OpenToAll()) })
		for _, rule := range rules {
			report(rule, "it opens TCP 2049 of EFS to 0.0.0.0/0")
		}
	}
}

func checkEfsZones(p *platform, report reporter) {
	for _, efs := range p.EfsSystems() {
		var targets topology.Place
		for _, target := range efs.Targets {
			targets.Subnets = append(targets.Subnets, topology.TargetPlace(target).Subnets...)
		}
		covered, known := targets.Zones()
		if !efs.Complete || !known && len(efs.Targets) > 0 {
			continue
		}
		for _, f := range efs.Clients {
			zones, _ := f.Place.Zones()
			for _, zone := range zones {
				if zone != "" && !slices.Contains(covered, zone) && (len(covered) == 0 || check.IsZoneID(zone) == check.IsZoneID(covered[0])) {
					report(f.Block, "%s may start in %s, where %s has no mount target", f.Noun(), zone, efs)
				}
			}
		}
	}
}

func checkVpcDNS(p *platform, report reporter) {
	check := func(user string, place topology.Place) {
		vpc := place.Vpc()
		if hostnames := vpc.Get("enable_dns_hostnames"); vpc != nil && (hostnames.Absent() || hostnames.Is("false") || vpc.Get("enable_dns_support").Is("false")) {
			report(vpc, "it holds %s, which needs DNS support and host names", user)
		}
	}
	for _, c := range p.Clusters {
		check("an EKS cluster", c.ControlPlane)
	}
	for _, target := range p.Of("aws_efs_mount_target") {
		check("EFS", topology.TargetPlace(target))
	}
}

func checkNomadReach(p *platform, report reporter) {
	servers := topology.Where(p.Fleets, func(f *fleet) bool { server, _ := f.NomadRoles(); return server })
	for _, f := range p.Fleets {
		server, client := f.NomadRoles()
		if server && !f.Max.Is("1") {
			for _, traffic := range []topology.Traffic{topology.TCP(4647), topology.TCP(4648), topology.UDP(4648)} {
				if why := p.Blocked(f.Place, f.Place, traffic); why != "" {
					report(f.Block, "its servers cannot reach each other: %s", why)
				}
			}
		}
		// Of several clusters in one output, it need reach only its own.
		if client && !server && every(servers, func(s *fleet) bool { return p.Blocked(f.Place, s.Place, topology.TCP(4647)) != "" }) {
			report(f.Block, "its clients cannot reach %s: %s", servers[0], p.Blocked(f.Place, servers[0].Place, topology.TCP(4647)))
		}
	}
}
