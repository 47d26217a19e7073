// Package picture draws a synthesized platform and the order of its stacks.
package picture

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/analysis/topology"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// Picture is what both formats show.
type Picture struct {
	networks []*network
	// steps holds the stacks by how many must be applied before them.
	steps [][]stack
}

type network struct {
	title string
	zones []string
	// tiers are the public subnets, the private ones, the control plane's, then those that are not in the output.
	tiers []*tier
	parts []*part
}

type tier struct {
	name string
	// subnets holds each zone's ranges.
	subnets map[string][]string
	parts   []*part
}

type kind string

const (
	controlPlane kind = "control"
	compute      kind = "compute"
	storage      kind = "storage"
	gateway      kind = "gateway"
)

// part is something with network interfaces.
type part struct {
	kind         kind
	name, detail string
	place        topology.Place
	zones        []string
	// reaches holds the ports on which it may call each other part.
	reaches map[*part]string
}

type stack struct {
	name string
	// after leaves out what follows from another entry.
	after []string
}

// Read draws a cdktf output folder.
func Read(dir string) (*Picture, error) {
	p, err := topology.Read(dir)
	if err != nil {
		return nil, err
	}
	picture := &Picture{steps: stepsOf(p.Stacks)}
	parts := partsOf(p)
	for _, vpc := range append(p.Of("aws_vpc"), nil) {
		own := topology.Where(parts, func(part *part) bool { return part.place.Vpc() == vpc })
		if vpc != nil || len(own) > 0 {
			picture.networks = append(picture.networks, networkOf(p, vpc, own))
		}
	}
	return picture, nil
}

func networkOf(p *topology.Platform, vpc *tfmodel.Block, parts []*part) *network {
	n := &network{title: "Existing VPC"}
	if vpc != nil {
		n.title = strings.Join(strings.Fields("VPC "+nameOf(vpc)+" "+vpc.Get("cidr_block").String()+" "+vpc.Region().String()), " ")
	}
	tiers := map[string]*tier{}
	tierOf := func(subnet *tfmodel.Block) *tier {
		name := "private"
		switch {
		case subnet == nil:
			name = "existing subnets"
		case p.IsPublic(subnet):
			name = "public"
		case strings.HasPrefix(path.Base(subnet.Path()), "control-plane-"): // as a Network calls them
			name = "control plane"
		case strings.HasPrefix(path.Base(subnet.Path()), "pods-"):
			name = "pods"
		}
		if tiers[name] == nil {
			tiers[name] = &tier{name: name, subnets: map[string][]string{}}
		}
		return tiers[name]
	}
	zoneOf := func(subnet *tfmodel.Block) string { return cmp.Or(topology.Zone(subnet), "its zones") }
	for _, subnet := range topology.Where(p.Of("aws_subnet"), func(s *tfmodel.Block) bool { return topology.VpcOf(s) == vpc }) {
		t, zone := tierOf(subnet), zoneOf(subnet)
		t.subnets[zone], n.zones = append(t.subnets[zone], subnet.Get("cidr_block").String()), append(n.zones, zone)
	}
	for _, part := range parts {
		subnets := part.place.Subnets
		if len(subnets) == 0 {
			subnets = []*tfmodel.Block{nil}
		}
		for _, subnet := range subnets {
			part.zones = append(part.zones, zoneOf(subnet))
		}
		part.zones = slices.Compact(slices.Sorted(slices.Values(part.zones)))
		t := tierOf(subnets[0])
		t.parts, n.zones = append(t.parts, part), append(n.zones, part.zones...)
	}
	n.zones = slices.Compact(slices.Sorted(slices.Values(n.zones)))
	for _, name := range []string{"public", "private", "pods", "control plane", "existing subnets"} {
		if t := tiers[name]; t != nil {
			n.tiers, n.parts = append(n.tiers, t), append(n.parts, t.parts...)
		}
	}
	for _, from := range n.parts {
		from.reaches = map[*part]string{}
		for _, to := range n.parts {
			if ports := portsBetween(p, from, to); ports != "" {
				from.reaches[to] = ports
			}
		}
	}
	return n
}

func stepsOf(stacks []*tfmodel.Stack) [][]stack {
	var steps [][]stack
	placed := map[*tfmodel.Stack]bool{}
	for {
		ready := topology.Where(stacks, func(s *tfmodel.Stack) bool {
			return !placed[s] && !slices.ContainsFunc(s.DependsOn, func(earlier *tfmodel.Stack) bool { return !placed[earlier] })
		})
		if len(ready) == 0 {
			return steps
		}
		var step []stack
		for _, s := range ready {
			placed[s] = true
			drawn := stack{name: s.Name}
			for _, earlier := range s.DependsOn {
				if !slices.ContainsFunc(s.DependsOn, func(other *tfmodel.Stack) bool { return other.Follows(earlier) }) {
					drawn.after = append(drawn.after, earlier.Name)
				}
			}
			step = append(step, drawn)
		}
		steps = append(steps, step)
	}
}
