package config

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/installer"
)

// Lustre is the `lustre` section, or an entry of `lustreFileSystems`.
type Lustre struct {
	constructs.HyperPodStorageOptions `yaml:",inline"`
	constructs.LustreVolumesOptions   `yaml:",inline"`
	// Driver tunes the CSI driver, of which a cluster has one for all its file systems.
	Driver constructs.FsxCsiOptions `yaml:"driver"`
	// Sample puts an object in the first repository, and runs a pod that reads
	// it through the first claim and writes beside it. Default: false.
	Sample bool `yaml:"sample"`
}

// lustreSection is a Lustre with its place in the file, and its stack.
type lustreSection struct {
	*Lustre
	path  fault.Path
	stack string
}

func (l lustreSection) at(keys ...string) fault.Path { return slices.Concat(l.path, keys) }

func (p *Platform) lustreSections() (sections []lustreSection) {
	if p.Lustre != nil {
		sections = append(sections, lustreSection{p.Lustre, fault.At("lustre"), stackgraph.Lustre})
	}
	for _, name := range sortedKeys(p.LustreFileSystems) {
		sections = append(sections, lustreSection{new(p.LustreFileSystems[name]), fault.At("lustreFileSystems", name), stackgraph.LustrePrefix + name})
	}
	return sections
}

func (r *resolution) resolveLustres() {
	for _, l := range r.options.lustreSections() {
		options := l.HyperPodStorageOptions
		options.Protect = r.options.protection(l.path.String(), options.Protect)
		r.FileSystems = append(r.FileSystems, platform.FileSystem{
			Stack: l.stack, Path: l.path, Lustre: &options, Volumes: l.LustreVolumesOptions, Sample: l.Sample,
		})
	}
}

// resolveLustreDriver takes its options from the one section that has any.
func (r *resolution) resolveLustreDriver(around installer.Platform) {
	sections := r.options.lustreSections()
	if len(sections) == 0 {
		return
	}
	tuning := slices.DeleteFunc(slices.Clone(sections), func(l lustreSection) bool { return reflect.ValueOf(l.Driver).IsZero() })
	owner := append(slices.Clip(tuning), sections[0])[0]
	for _, l := range tuning {
		if l.stack != owner.stack {
			r.faults.Add(l.at("driver"), "", "tunes the same driver as "+owner.at("driver").String(), "put all its settings there")
		}
	}
	r.LustreDriver = owner.Driver
	r.resolveAddon(fault.At("lustre", "driver"), reflect.ValueOf(owner.Driver), around)
	r.AddOns[len(r.AddOns)-1].Path = owner.at("driver")
}

var fileSystemName = check.NewFormat(`[a-z]([a-z0-9-]{0,28}[a-z0-9])?`, "a valid name for a file system",
	"use up to 30 lower-case letters, digits and -, and start with a letter")

func (p *Platform) checkLustres(faults *fault.List, r *resolution) {
	for _, name := range sortedKeys(p.LustreFileSystems) {
		if fileSystemName.Require(faults, fault.At("lustreFileSystems", name), name); name == "scratch" || strings.HasSuffix(name, "-scratch") {
			if r.LustreDriver.DynamicProvisioning {
				faults.Add(fault.At("lustreFileSystems", name), name, "would name its storage class like that of dynamic provisioning", "choose another name")
			}
		}
	}
	claimed := map[string]lustreSection{}
	for _, l := range p.lustreSections() {
		p.checkLustre(faults, r, l)
		for i, claim := range l.Claims {
			if other, taken := claimed[claim]; taken && other.stack != l.stack {
				faults.Add(l.at("claims", fault.Index(i)), claim, "is a claim of "+other.path.String()+" too", "give one of the two another name")
			}
			claimed[claim] = l
		}
	}
	p.checkLustreQuota(faults)
}

func (p *Platform) checkLustre(faults *fault.List, r *resolution, l lustreSection) {
	faults.Nest(l.path, l.HyperPodStorageOptions.Validate(p.Network.vpc()))
	faults.Nest(l.path, l.LustreVolumesOptions.Validate())
	for i, claim := range l.Claims {
		if namespace, _, found := strings.Cut(claim, "/"); found {
			r.checkNamespaceExists(faults, l.at("claims", fault.Index(i)), namespace)
		}
	}
	if l.Sample && (len(l.Repositories) == 0 || len(l.Claims) == 0) {
		faults.Add(l.at("sample"), "true", "needs a repository for its object and a claim for its pod", "add them, or remove it")
	}
	if !r.HasNodes() {
		if len(l.Claims) > 0 {
			faults.Add(l.at("claims"), "", "have no node to be mounted on", "add a cluster with nodeGroups or hyperpod")
		}
		return
	}
	p.checkLustreZone(faults, r, l)
}

func (p *Platform) checkLustreZone(faults *fault.List, r *resolution, l lustreSection) {
	vpc := p.Network.vpc()
	zone := l.WithDefaults(vpc).Zone
	if !slices.Contains(vpc.Zones, zone) || l.Existing != nil && l.Zone == "" {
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
		faults.Warn(l.at("zone"), zone, "is not the zone of "+strings.Join(elsewhere, " or ")+", so their traffic is slower and is billed",
			"put them in one zone before the first deploy")
	}
}

// checkLustreQuota warns of file systems that pass AWS's default quota only together.
func (p *Platform) checkLustreQuota(faults *fault.List) {
	const defaultQuotaGiB = 100_800
	total := map[string]int{}
	for _, l := range p.lustreSections() {
		o := l.WithDefaults(p.Network.vpc())
		if l.Existing != nil || o.StorageType != "SSD" {
			continue
		}
		before := total[o.DeploymentType]
		if total[o.DeploymentType] += o.CapacityGiB; before > 0 && before <= defaultQuotaGiB && total[o.DeploymentType] > defaultQuotaGiB {
			faults.Warn(l.at("capacityGiB"), strconv.Itoa(o.CapacityGiB),
				fmt.Sprintf("brings %s to %d GiB, and AWS's default quota for a region is %d", o.DeploymentType, total[o.DeploymentType], defaultQuotaGiB),
				"have the quota raised before you deploy")
		}
	}
}
