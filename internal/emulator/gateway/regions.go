package gateway

import (
	"maps"
	"slices"
)

// globalServices are signed for one region whatever the caller's is.
var globalServices = []string{"", "iam", "sts", "route53", "cloudfront", "organizations", "ecr-public"}

// In returns the gateway of a region of the same account.
func (g *Gateway) In(region string) *Gateway {
	g.regionsMu.Lock()
	defer g.regionsMu.Unlock()
	if g.regions[region] == nil {
		g.regions[region] = g.newRegion(region)
	}
	return g.regions[region]
}

// Regions lists the one that the gateway was made for, and those that have been called.
func (g *Gateway) Regions() []string {
	g.regionsMu.Lock()
	defer g.regionsMu.Unlock()
	return slices.Sorted(maps.Keys(g.regions))
}

func (g *Gateway) regionOf(c *call) *Gateway {
	if slices.Contains(globalServices, c.service) {
		return g
	}
	return g.In(c.region)
}
