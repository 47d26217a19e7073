package preflight

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/topology"
)

// software is what is known of an EKS add-on or a chart at its defaults.
type software struct {
	// webhook is the port on which the control plane calls its pods.
	webhook int
	// account is the service account of the pods that call AWS, if some must.
	account string
	// once and everyNode count its pods. Only the former need a node without taints.
	once, everyNode int

	// The rest is for charts, and gives dotted paths in their values.
	accountKey, imageKey string
	// placeKeys tell it where it runs, which it would otherwise ask the instance metadata.
	placeKeys []string
}

const (
	balancerController = "aws-load-balancer-controller"
	autoscaler         = "cluster-autoscaler"
	fsxDriver          = "aws-fsx-csi-driver"
	istiod             = "istiod"
)

var addonCatalogue = map[string]software{
	"vpc-cni":                         {everyNode: 1},
	"kube-proxy":                      {everyNode: 1},
	"eks-pod-identity-agent":          {everyNode: 1},
	"coredns":                         {once: 2},
	"metrics-server":                  {once: 2, webhook: 10251},
	"snapshot-controller":             {once: 2},
	"aws-ebs-csi-driver":              {once: 2, everyNode: 1, account: "ebs-csi-controller-sa"},
	"aws-efs-csi-driver":              {once: 2, everyNode: 1},
	"amazon-cloudwatch-observability": {once: 1, everyNode: 2, webhook: 9443, account: "cloudwatch-agent"},
}

var chartCatalogue = map[string]software{
	balancerController: {
		once: 2, webhook: 9443, account: balancerController, accountKey: "serviceAccount", imageKey: "image.repository", placeKeys: []string{"region", "vpcId"},
	},
	autoscaler:             {once: 1, account: autoscaler, accountKey: "rbac.serviceAccount", imageKey: "image.repository"},
	istiod:                 {once: 1, webhook: 15017, imageKey: "global.hub"},
	fsxDriver:              {everyNode: 1, imageKey: "image.repository"},
	"nvidia-device-plugin": {imageKey: "image.repository"},
}

// installed is known software in a cluster.
type installed struct {
	software
	name string
	at   *block
	// release is nil for an add-on.
	release *topology.Release
}

func installedIn(c *cluster) []installed {
	var found []installed
	addons, _ := c.Addons()
	for _, addon := range addons {
		name := addon.Get("addon_name").Text()
		if known, ok := addonCatalogue[name]; ok {
			found = append(found, installed{known, name, addon, nil})
		}
	}
	for _, release := range c.Releases {
		if known, ok := chartCatalogue[release.Chart]; ok {
			found = append(found, installed{known, release.Chart, release.Block, release})
		}
	}
	return found
}

// eachInstalled visits the known software of every cluster.
func eachInstalled(p *platform, visit func(*cluster, installed)) {
	for _, c := range p.Clusters {
		for _, s := range installedIn(c) {
			visit(c, s)
		}
	}
}

// value returns a release's value at a dotted path and some more keys.
func (i installed) value(path string, keys ...string) value {
	return i.release.Value(slices.Concat(strings.Split(path, "."), keys)...)
}

// hostsSystemPods reports whether pods with the usual tolerations may run on a fleet.
func hostsSystemPods(f *fleet) bool {
	return !slices.ContainsFunc(f.RepellingTaints(), func(key string) bool { return key != "CriticalAddonsOnly" })
}

// systemFleets returns the fleets that a controller's pods may be placed on.
func systemFleets(c *cluster) []*fleet { return topology.Where(c.Fleets, hostsSystemPods) }

func every[T any](items []T, test func(T) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// waitsForOne reports whether a resource waits for at least one of some others, or is one of them.
func waitsForOne(b *block, earlier []*block) bool {
	return slices.ContainsFunc(earlier, func(other *block) bool { return other == b || b.Waits(other) })
}
