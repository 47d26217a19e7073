package nomadjob

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/drydock/drydock/internal/input/check"
)

// unset begins the names of the attributes that no client has.
var unset = []string{
	"attr.consul.", "attr.vault.", "attr.plugins.cni.", "attr.platform.gce.", "attr.platform.azure.", "attr.platform.digitalocean.",
	"attr.driver.raw_exec", "attr.driver.java", "attr.driver.qemu", "attr.driver.podman", "attr.unique.platform.aws.public-ipv4",
}

// ofOnePool are the attributes that differ between pools.
var ofOnePool = []string{"node.pool", "attr.kernel.arch", "attr.cpu.arch", "attr.platform.aws.instance-type", "attr.platform.aws.instance-life-cycle"}

// attribute returns the values that a constraint's side may have on the clients, which are none if it is not set.
func (c *Cluster) attribute(target string) (values []string, known bool) {
	name, isReference := strings.CutPrefix(target, "${")
	name = strings.TrimSuffix(name, "}")
	switch {
	case strings.Contains(target, Computed):
		return nil, false
	case !isReference:
		return []string{target}, true
	case name == "attr.platform.aws.placement.availability-zone":
		return c.Zones, len(c.Zones) > 0 && !slices.ContainsFunc(c.Zones, check.IsZoneID)
	case c.Bridge && strings.HasPrefix(name, "attr.plugins.cni."), c.NodePool == AllPools && slices.Contains(ofOnePool, name):
		return nil, false
	case name == "attr.cpu.numcores":
		return []string{strconv.Itoa(c.VCPUs)}, c.VCPUs > 0
	case name == "attr.os.name":
		return []string{"amazon", "amzn"}, true // as one or the other release file has it
	case strings.HasPrefix(name, "meta."):
		return nil, !strings.HasPrefix(name, "meta.connect.")
	case slices.ContainsFunc(unset, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		return nil, true
	}
	goArch, kernelArch := "amd64", "x86_64"
	if c.Architecture == "arm64" {
		goArch, kernelArch = "arm64", "aarch64"
	}
	lifeCycle := "on-demand"
	if c.Spot {
		lifeCycle = "spot"
	}
	if value, listed := map[string]string{
		"node.datacenter": datacenter, "node.pool": cmp.Or(c.NodePool, defaultPool), "node.class": "",
		"attr.kernel.name": "linux", "attr.kernel.arch": kernelArch, "attr.cpu.arch": goArch, "attr.nomad.version": c.Version,
		"attr.platform.aws.instance-type": c.InstanceType, "attr.platform.aws.instance-life-cycle": lifeCycle,
	}[name]; listed {
		return []string{value}, true
	}
	// The scheduler resolves nothing else.
	return nil, !strings.HasPrefix(name, "attr.") && name != "node.unique.id" && name != "node.unique.name"
}
