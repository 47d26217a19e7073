package preflight

import (
	"cmp"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/catalog/addon"
)

const (
	balancerController = "aws-load-balancer-controller"
	autoscaler         = "cluster-autoscaler"
	fsxDriver          = "aws-fsx-csi-driver"
	istiod             = "istiod"
)

// otherCharts are common ones that Drydock does not install, at their defaults.
var otherCharts = map[string]addon.Descriptor{
	"cert-manager":           {WebhookPort: 10250},
	"gatekeeper":             {WebhookPort: 8443},
	"ingress-nginx":          {WebhookPort: 8443},
	"keda":                   {WebhookPort: 9443},
	"kyverno":                {WebhookPort: 9443},
	"opentelemetry-operator": {WebhookPort: 9443},
	"prometheus-adapter":     {WebhookPort: 6443},
}

// installed is a known add-on in a cluster, whoever installed it.
type installed struct {
	addon.Descriptor
	name string
	at   *block
	// release is nil for an EKS add-on.
	release *topology.Release
}

func installedIn(c *cluster) []installed {
	var found []installed
	addons, _ := c.Addons()
	for _, b := range addons {
		if known, ok := addon.ByEksName(b.Get("addon_name").Text()); ok {
			found = append(found, installed{known, known.EksName, b, nil})
		}
	}
	for _, release := range c.Releases {
		known, ok := addon.ByChart(release.Chart)
		if !ok {
			known, ok = otherCharts[release.Chart]
		}
		if ok {
			found = append(found, installed{known, release.Chart, release.Block, release})
		}
	}
	return found
}

// eachInstalled visits the known add-ons of every cluster.
func eachInstalled(p *platform, visit func(*cluster, installed)) {
	for _, c := range p.Clusters {
		for _, s := range installedIn(c) {
			visit(c, s)
		}
	}
}

// namespace is where its pods run.
func (i installed) namespace() value {
	if i.release != nil {
		return i.release.Namespace()
	}
	return i.at.Get("addon_name").WithText(cmp.Or(i.Namespace, "kube-system"))
}

// isController reports whether it is a release whose pods must have a role.
func (i installed) isController() bool { return i.release != nil && i.ServiceAccount.NeedsRole }

// publicImage returns the key of a release's main image, if that is left at a registry which no VPC endpoint reaches.
func (i installed) publicImage() (key string, public bool) {
	if len(i.Chart.Images) == 0 {
		return "", false
	}
	image := i.Chart.Images[0]
	isSet := func(key string) bool { return !i.value(key).Absent() }
	return image.Key, !strings.Contains(image.Repository, ".dkr.ecr.") && !isSet(image.Key) && !slices.ContainsFunc(image.OtherKeys, isSet)
}

// value returns a release's value at a dotted path and some more keys.
func (i installed) value(path string, keys ...string) value {
	return i.release.Value(slices.Concat(strings.Split(path, "."), keys)...)
}

// hostsSystemPods reports whether pods with the usual tolerations may run on a fleet.
func hostsSystemPods(f *fleet) bool {
	return !isWindows(f) && !slices.ContainsFunc(f.RepellingTaints(), func(key string) bool { return key != "CriticalAddonsOnly" })
}

// systemFleets returns the fleets that a controller's pods may be placed on.
func systemFleets(c *cluster) []*fleet { return topology.Where(c.Fleets, hostsSystemPods) }

// isOff is for a switch that is off by default.
func isOff(v value) bool { return v.Absent() || v.Is("false") }

func every[T any](items []T, test func(T) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// waitsForOne reports whether a resource waits for at least one of some others, or is one of them.
func waitsForOne(b *block, earlier []*block) bool {
	return slices.ContainsFunc(earlier, func(other *block) bool { return other == b || b.MayWait(other) })
}
