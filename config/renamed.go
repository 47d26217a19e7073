package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/rename"
)

// renaming is an entry whose key is no longer its real name.
type renaming struct {
	section        fault.Path
	oldKey, newKey string
}

func (p *Platform) resolveRenames() (*Platform, fault.List) {
	r := &renamer{Platform: *p}
	r.renamings = slices.Clone(p.renamings)
	resolve(r, &r.NodeGroups, func(o *NodeGroup) *string { return &o.RenamedFrom }, "nodeGroups")
	identities := resolve(r, &r.Identities, func(o *constructs.WorkloadIdentityOptions) *string { return &o.RenamedFrom }, "identities")
	charts := resolve(r, &r.Charts, func(o *Chart) *string { return &o.RenamedFrom }, "charts")
	if p.Cluster != nil {
		r.Cluster = new(*p.Cluster)
		resolve(r, &r.Cluster.Access, func(o *constructs.AccessOptions) *string { return &o.RenamedFrom }, "cluster", "access")
	}
	if p.HyperPod != nil {
		r.HyperPod = new(*p.HyperPod)
		resolve(r, &r.HyperPod.InstanceGroups, func(o *constructs.InstanceGroupOptions) *string { return &o.RenamedFrom }, "hyperpod", "instanceGroups")
	}
	if p.Lustre != nil {
		r.Lustre = new(*p.Lustre)
		resolve(r, &r.Lustre.Repositories, func(o *constructs.RepositoryOptions) *string { return &o.RenamedFrom }, "lustre", "repositories")
	}
	r.LustreFileSystems = maps.Clone(p.LustreFileSystems)
	for _, name := range sortedKeys(p.LustreFileSystems) {
		entry := p.LustreFileSystems[name]
		resolve(r, &entry.Repositories, func(o *constructs.RepositoryOptions) *string { return &o.RenamedFrom }, "lustreFileSystems", name, "repositories")
		r.LustreFileSystems[name] = entry
	}
	if p.Nomad != nil && p.Nomad.Efs != nil {
		r.Nomad = new(*p.Nomad)
		r.Nomad.Efs = new(*p.Nomad.Efs)
		resolve(r, &r.Nomad.Efs.Volumes, func(o *constructs.EfsVolumeOptions) *string { return &o.RenamedFrom }, "nomad", "efs", "volumes")
	}
	r.followReferences(charts, identities)
	return &r.Platform, r.faults
}

// renamer is a copy of a platform while its entries get their real names.
type renamer struct {
	Platform
	faults fault.List
}

// keyChanges are those of one section.
type keyChanges struct{ oldKeys, newKeys map[string]string }

func resolve[T any](r *renamer, entries *map[string]T, from func(*T) *string, section ...string) keyChanges {
	resolved, newKeys, faults := rename.Resolve(*entries, from)
	*entries = resolved
	r.faults.Nest(section, faults)
	changes := keyChanges{map[string]string{}, newKeys}
	for _, oldKey := range sortedKeys(newKeys) {
		changes.oldKeys[newKeys[oldKey]] = oldKey
		r.renamings = append(r.renamings, renaming{section, oldKey, newKeys[oldKey]})
	}
	return changes
}

// followReferences gives `after` and `identity` the real names.
func (r *renamer) followReferences(charts, identities keyChanges) {
	follow := func(path fault.Path, key string, changes keyChanges) string {
		if newKey := changes.newKeys[key]; newKey != "" && changes.oldKeys[key] == "" {
			r.faults.Add(path, key, "has been renamed", "write "+newKey)
		}
		return cmp.Or(changes.oldKeys[key], key)
	}
	// In `after`, these mean more than a chart.
	builtIn := append(r.resolve().AddonNames(), stackgraph.Lustre)
	followEach := func(path fault.Path, after []string) []string {
		after = slices.Clone(after)
		for i, predecessor := range after {
			if !slices.Contains(builtIn, predecessor) {
				after[i] = follow(append(slices.Clip(path), fault.Index(i)), predecessor, charts)
			}
		}
		return after
	}
	for _, name := range sortedKeys(r.Charts) {
		chart, key := r.Charts[name], cmp.Or(charts.newKeys[name], name)
		if key != name && slices.Contains(builtIn, key) {
			r.faults.Add(fault.At("charts", key), key, "already has a meaning in `after`", "choose another key")
		}
		chart.Identity = follow(fault.At("charts", key, "identity"), chart.Identity, identities)
		chart.After = followEach(fault.At("charts", key, "after"), chart.After)
		r.Charts[name] = chart
	}
	r.Manifests = maps.Clone(r.Manifests)
	for _, name := range sortedKeys(r.Manifests) {
		entry := r.Manifests[name]
		entry.After = followEach(fault.At("manifests", name, "after"), entry.After)
		r.Manifests[name] = entry
	}
}

// underNewKeys moves faults from the real names of entries to the keys that they have in the file.
func (p *Platform) underNewKeys(faults fault.List) fault.List {
	for i, f := range faults {
		for _, r := range p.renamings {
			if depth := len(r.section); len(f.Path) > depth && slices.Equal(f.Path[:depth], r.section) && f.Path[depth] == r.oldKey {
				faults[i].Path = slices.Concat(r.section, fault.At(r.newKey), f.Path[depth+1:])
			}
		}
	}
	return faults
}

// explainNamespaceRenames gives the reason why namespaces lack the key.
func explainNamespaceRenames(faults fault.List) {
	for i, f := range faults {
		if len(f.Path) == 3 && f.Path[0] == "namespaces" && f.Path[2] == rename.Key {
			faults[i].Value, faults[i].Problem = "", "is not possible, since the key is the real name and Kubernetes cannot rename a namespace"
			faults[i].Remedy = "keep the old key, or list both namespaces until you have moved what the old one holds"
		}
	}
}
