package doctor

import (
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// demand is one group of EC2 machines that a configuration asks for.
type demand struct {
	path         string
	types, zones []string
	// first is how many it starts with, and most how many it may grow to.
	first, most int
	spot        bool
	// onDemandBase and onDemandPercent say how many machines of a Spot group are not Spot.
	onDemandBase, onDemandPercent int
	// reserved machines have their capacity already.
	reserved bool
	// sageMaker launches them, under its own quotas, and not quite where EC2 offers the type.
	sageMaker bool
	keyName   string
}

// byMarket splits a group that mixes Spot and on-demand machines. Auto Scaling rounds in favour of the second.
func (d demand) byMarket() []demand {
	if !d.spot || d.onDemandBase+d.onDemandPercent == 0 {
		return []demand{d}
	}
	share := func(size int) int {
		return min(size, d.onDemandBase) + (max(size-d.onDemandBase, 0)*d.onDemandPercent+99)/100
	}
	onDemand := d
	onDemand.spot, onDemand.first, onDemand.most = false, share(d.first), share(d.most)
	d.first, d.most = d.first-onDemand.first, d.most-onDemand.most
	return []demand{d, onDemand}
}

func demandsOf(p *config.Platform) []demand {
	var demands []demand
	vpc := p.Resolve().Vpc
	for _, name := range slices.Sorted(maps.Keys(p.NodeGroups)) {
		group := p.NodeGroups[name].WithDefaults(vpc)
		demands = append(demands, demand{
			path: "nodeGroups." + name, types: group.InstanceTypes, zones: group.Zones, first: *group.Desired, most: group.Max,
			spot: group.Spot, reserved: group.CapacityReservationID != "", keyName: group.KeyName,
			onDemandBase: group.OnDemandBase, onDemandPercent: group.OnDemandPercent,
		})
	}
	groups := instanceGroups(p)
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		demands = append(demands, demand{
			path: "hyperpod.instanceGroups." + name, types: []string{strings.TrimPrefix(groups[name].InstanceType, "ml.")}, zones: []string{groups[name].Zone}, sageMaker: true,
		})
	}
	if p.Resolve().RunsNomad {
		nomad := p.Nomad.WithDefaults(vpc, p.Resolve().FileSystem(stackgraph.Efs).EfsVolumes)
		add := func(name string, machines constructs.NomadMachineOptions) {
			demands = append(demands, demand{path: "nomad." + name, types: []string{machines.InstanceType}, zones: machines.Zones, first: *machines.Count, most: *machines.Count})
		}
		add("servers", nomad.Servers)
		add("clients", nomad.Clients)
	}
	return demands
}
