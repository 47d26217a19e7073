package config

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
)

// Lustre is the `lustre` section.
type Lustre struct {
	constructs.HyperPodStorageOptions `yaml:",inline"`
	constructs.LustreVolumesOptions   `yaml:",inline"`
	// Driver tunes the CSI driver.
	Driver constructs.FsxCsiOptions `yaml:"driver"`
	// Sample puts an object in the first repository, and runs a pod that reads
	// it through the first claim and writes beside it. Default: false.
	Sample bool `yaml:"sample"`
}

func (p *Platform) checkLustre(faults *fault.List, r *resolution) {
	l := p.Lustre
	if l == nil {
		return
	}
	at := func(keys ...string) fault.Path { return append(fault.At("lustre"), keys...) }
	faults.Nest(at(), l.HyperPodStorageOptions.Validate(p.Network.vpc()))
	faults.Nest(at(), l.LustreVolumesOptions.Validate())
	for i, claim := range l.Claims {
		if namespace, _, found := strings.Cut(claim, "/"); found {
			r.checkNamespaceExists(faults, at("claims", fault.Index(i)), namespace)
		}
	}
	if l.Sample && (len(l.Repositories) == 0 || len(l.Claims) == 0) {
		faults.Add(at("sample"), "true", "needs a repository for its object and a claim for its pod", "add them, or remove it")
	}
	if !r.HasNodes() {
		if len(l.Claims) > 0 {
			faults.Add(at("claims"), "", "have no node to be mounted on", "add a cluster with nodeGroups or hyperpod")
		}
		return
	}
	p.checkLustreZone(faults, r)
}

func (p *Platform) checkLustreZone(faults *fault.List, r *resolution) {
	vpc := p.Network.vpc()
	zone := p.Lustre.WithDefaults(vpc).Zone
	if !slices.Contains(vpc.Zones, zone) || p.Lustre.Existing != nil && p.Lustre.Zone == "" {
		return
	}
	var elsewhere []string
	for _, pool := range r.Pools() {
		if !slices.Contains(pool.Zones, zone) {
			elsewhere = append(elsewhere, strings.Join(pool.Path, "."))
		}
	}
	slices.Sort(elsewhere)
	if len(elsewhere) > 0 {
		faults.Warn(fault.At("lustre", "zone"), zone, "is not the zone of "+strings.Join(elsewhere, " or ")+", so their traffic is slower and is billed",
			"put them in one zone before the first deploy")
	}
}
