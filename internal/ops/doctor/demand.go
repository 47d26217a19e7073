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
	// reserved machines have their capacity already.
	reserved bool
	// sageMaker launches them, under its own quotas, and not quite where EC2 offers the type.
	sageMaker bool
	keyName   string
}

func demandsOf(p *config.Platform) []demand {
	var demands []demand
	vpc := p.Resolve().Vpc
	for _, name := range slices.Sorted(maps.Keys(p.NodeGroups)) {
		group := p.NodeGroups[name].WithDefaults(vpc)
		demands = append(demands, demand{
			path: "nodeGroups." + name, types: group.InstanceTypes, zones: group.Zones, first: *group.Desired, most: group.Max,
			spot: group.Spot, reserved: group.CapacityReservationID != "", keyName: group.KeyName,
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
