package config

import (
	"cmp"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/place"
)

// protection returns a section's `protect`, or that of the top if it has none.
func (p *Platform) protection(section string, own *bool) *bool {
	if slices.ContainsFunc(p.GiveUp, func(given string) bool { return place.Within(section, given) }) {
		return new(false)
	}
	return cmp.Or(own, p.Protect)
}

var placeInFile = check.NewFormat(
	`(network|cluster|nodeGroups|hyperpod|lustre|lustreFileSystems|efs|addons|namespaces|identities|charts|manifests|modules|nomad|imports)(\.[\w-]+)*`,
	"the place of an entry", "write it as the refusal does, like charts.db",
)

func (p *Platform) checkGiveUp(faults *fault.List) {
	check.Each(faults, fault.At("giveUp"), p.GiveUp, func(path fault.Path, given string) {
		if placeInFile.Check(faults, path, given); placeInFile.Matches(given) {
			faults.Warn(path, given, "has no protection for as long as it is listed", "take it off the list once that is deployed")
		}
	})
}

// protects goes by the section that a stack belongs to, or by the top if that is silent or gone.
func (p *Platform) protects(name string) bool {
	var own *bool
	switch stackgraph.Kind(name) {
	case stackgraph.Lustre:
		for _, l := range p.lustreSections() {
			if l.stack == name {
				own = l.Protect
			}
		}
	case stackgraph.NomadBackups:
		if p.Nomad != nil && p.Nomad.Backups != nil {
			own = p.Nomad.Backups.Protect
		}
	case stackgraph.ClusterEfs:
		if p.Efs != nil {
			own = p.Efs.Protect
		}
	case stackgraph.Efs, stackgraph.Nomad:
		if p.Nomad != nil && p.Nomad.Efs != nil {
			own = p.Nomad.Efs.Protect
		}
	default:
		if p.Cluster != nil {
			own = p.Cluster.Protect
		}
	}
	return *cmp.Or(own, p.Protect, new(true))
}
