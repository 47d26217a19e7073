package config

import (
	"maps"
	"slices"
	"sync"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
)

// Resolve turns the options into the lists that Drydock's own stacks and commands walk.
// Its result is internal, and no part of the API that is promised.
func (p *Platform) Resolve() *platform.Resolved {
	renamed, _ := p.resolveRenames()
	return renamed.resolve().Resolved
}

// resolution is a platform with its real names, beside what it resolves to.
type resolution struct {
	*platform.Resolved
	options *Platform
	// faults are those of options that leave no entry in the lists.
	faults                fault.List
	namespacesInManifests func() []string
}

func (p *Platform) resolve() *resolution {
	r := &resolution{options: p, Resolved: &platform.Resolved{
		Name: p.Name, Region: p.Region, Account: p.Account, Credentials: p.Credentials, Tags: p.Tags, ImageMirror: p.ImageMirror,
		Adopted: p.Imports != "", Renamed: map[string]string{}, Vpc: p.Network.vpc(), NoNat: p.Network.Nat == constructs.NatNone,
		Identities: p.Identities, RunsNomad: p.Nomad != nil && p.Nomad.Existing == nil,
	}}
	r.Locate, r.namespacesInManifests = r.locate, sync.OnceValue(p.namespacesInManifests)
	r.LocateFaults = func(faults fault.List) fault.List { return p.document.Locate(p.underNewKeys(faults)) }
	for _, entry := range p.renamings {
		r.Renamed[entry.section.String()+"."+entry.oldKey] = entry.section.String() + "." + entry.newKey
	}
	r.resolveCompute()
	r.resolveFileSystems()
	r.resolveNomadBackups()
	r.resolveAddons()
	r.resolveNamespaces()
	r.resolveCluster()
	r.resolveReleases()
	r.resolveLinks()
	r.resolveStacks()
	return r
}

func (r *resolution) resolveCompute() {
	p := r.options
	var groups platform.NodeGroups
	for _, name := range sortedKeys(p.NodeGroups) {
		group := p.NodeGroups[name]
		groups = append(groups, platform.NodeGroup{
			NodeGroupOptions: group.NodeGroupOptions, Name: name, Vpc: r.Vpc, SelfManaged: group.SelfManaged,
			Autoscaled: p.Addons.ClusterAutoscaler != nil && group.Max > group.Min,
		})
	}
	if len(groups) > 0 {
		r.Compute = append(r.Compute, groups)
	}
	if p.HyperPod != nil {
		r.Compute = append(r.Compute, platform.HyperPod{Options: *p.HyperPod, Groups: p.HyperPod.WithDefaults(p.Name, r.Vpc).InstanceGroups})
	}
	if len(p.FargateProfiles) > 0 {
		r.Compute = append(r.Compute, platform.Fargate{Profiles: p.FargateProfiles, Logs: p.FargateLogs == nil || *p.FargateLogs, Vpc: r.Vpc})
	}
	r.resolveNodePools()
	if r.Adopted {
		r.Compute = append(r.Compute, platform.AdoptedNodes{})
	}
}

func (r *resolution) resolveFileSystems() {
	p := r.options
	r.resolveLustres()
	if p.Efs != nil {
		options := *p.Efs
		options.Protect = p.protection("efs", options.Protect)
		r.FileSystems = append(r.FileSystems, platform.FileSystem{Stack: stackgraph.ClusterEfs, ClusterEfs: &options})
	}
	if p.Nomad != nil && p.Nomad.Efs != nil {
		options := *p.Nomad.Efs
		options.Protect = p.protection("nomad.efs", options.Protect)
		r.FileSystems = append(r.FileSystems, platform.FileSystem{Stack: stackgraph.Efs, Efs: &options, EfsVolumes: p.nomadStorage()})
	}
}

func (r *resolution) resolveNamespaces() {
	r.Namespaces = map[string]constructs.NamespaceOptions{}
	maps.Copy(r.Namespaces, r.options.Namespaces)
	for _, a := range r.AddOns {
		for _, name := range a.Labels.Namespaces {
			options, labels := r.Namespaces[name], maps.Clone(a.Labels.Labels)
			maps.Copy(labels, options.Labels)
			options.Labels = labels
			r.Namespaces[name] = options
		}
	}
}

func (r *resolution) resolveCluster() {
	p := r.options
	if p.Cluster == nil {
		return
	}
	options := *p.Cluster
	options.Protect = p.protection("cluster", options.Protect)
	options.Irsa = options.Irsa || slices.ContainsFunc(r.RoleHolders(), func(h platform.RoleHolder) bool { return h.Irsa })
	if options.EgressCidrs == nil && p.Network.Existing == nil && r.NoNat && !r.HasPublicNodes() {
		options.EgressCidrs = []string{} // all that the routes reach
	}
	r.Cluster = &options
}
