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

// LustreOptions returns the file system's options with every default filled in
// that other sections decide. The platform must have one.
func (p *Platform) LustreOptions() constructs.HyperPodStorageOptions {
	options := p.Lustre.HyperPodStorageOptions
	options.Protect = p.protection("lustre", options.Protect)
	return options
}

func (p *Platform) checkLustre(faults *fault.List) {
	l := p.Lustre
	if l == nil {
		return
	}
	at := func(keys ...string) fault.Path { return append(fault.At("lustre"), keys...) }
	faults.Nest(at(), l.HyperPodStorageOptions.Validate(p.Network.Vpc()))
	faults.Nest(at(), l.LustreVolumesOptions.Validate())
	faults.Nest(at("driver"), l.Driver.Validate())
	for i, claim := range l.Claims {
		if namespace, _, found := strings.Cut(claim, "/"); found {
			p.checkNamespaceExists(faults, at("claims", fault.Index(i)), namespace)
		}
	}
	if l.Sample && (len(l.Repositories) == 0 || len(l.Claims) == 0) {
		faults.Add(at("sample"), "true", "needs a repository for its object and a claim for its pod", "add them, or remove it")
	}
	if !p.HasNodes() {
		if len(l.Claims) > 0 {
			faults.Add(at("claims"), "", "have no node to be mounted on", "add a cluster with nodeGroups or hyperpod")
		}
		return
	}
	if _, twice := p.Addons.Eks["aws-fsx-csi-driver"]; twice {
		faults.Add(fault.At("addons", "eks", "aws-fsx-csi-driver"), "", "would clash with the driver that the lustre section installs", "remove it, and tune lustre.driver")
	}
	p.checkImagesReachable(faults, at("driver"), p.Mirrored(l.Driver.ChartSource), p.HasPrivateNodes())
	p.checkLustreZone(faults)
}

func (p *Platform) checkLustreZone(faults *fault.List) {
	vpc := p.Network.Vpc()
	zone := p.Lustre.WithDefaults(vpc).Zone
	if !slices.Contains(vpc.Zones, zone) || p.Lustre.Existing != nil && p.Lustre.Zone == "" {
		return
	}
	var elsewhere []string
	groups := p.instanceGroups()
	for _, name := range sortedKeys(groups) {
		if groups[name].Zone != zone {
			elsewhere = append(elsewhere, "hyperpod.instanceGroups."+name)
		}
	}
	for _, name := range sortedKeys(p.NodeGroups) {
		if !slices.Contains(p.NodeGroups[name].WithDefaults(vpc).Zones, zone) {
			elsewhere = append(elsewhere, "nodeGroups."+name)
		}
	}
	if len(elsewhere) > 0 {
		faults.Warn(fault.At("lustre", "zone"), zone, "is not the zone of "+strings.Join(elsewhere, " or ")+", so their traffic is slower and is billed",
			"put them in one zone before the first deploy")
	}
}
