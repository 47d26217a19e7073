package picture

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func familyOf(c *topology.Cluster) string {
	if c.IPv6() {
		return ", IPv6"
	}
	return ""
}

// podParts are the pods that are not in their node's subnet: those on Fargate, and those of custom networking.
func podParts(p *topology.Platform) (parts []*part) {
	for _, c := range p.Clusters {
		for _, profile := range c.FargateProfiles() {
			place := topology.PlaceOf(profile, profile.Get("subnet_ids"), tfmodel.Value{})
			place.Groups = []*tfmodel.Block{c.Block}
			var namespaces []string
			for _, selector := range profile.Get("selector").Items() {
				namespaces = append(namespaces, selector.Get("namespace").String())
			}
			name := path.Base(strings.TrimSuffix(profile.Path(), "/profile"))
			parts = append(parts, &part{kind: compute, name: "Fargate " + name, detail: strings.Join(namespaces, ", "), place: place})
		}
		var pods topology.Place
		subnets := c.PodSubnets()
		for _, name := range slices.Sorted(maps.Keys(subnets)) {
			pods.Subnets = append(pods.Subnets, subnets[name])
		}
		if len(subnets) > 0 && len(c.Fleets) > 0 {
			parts = append(parts, &part{kind: compute, name: "pods", detail: "of the nodes", place: pods})
		}
	}
	return parts
}
