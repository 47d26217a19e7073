package constructs

import (
	"maps"
	"net/netip"
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/autoscalinggroup"
	"github.com/drydock/drydock/internal/synth/nomadscript"
)

var poolName = check.NewFormat(`[\w-]{1,40}`, "a valid name for a node pool", "use up to 40 letters, digits, _ and -")

// Pools returns the clients by pool, with Clients as the one named default.
func (o NomadClusterOptions) Pools() map[string]NomadMachineOptions {
	pools := map[string]NomadMachineOptions{}
	maps.Copy(pools, o.NodePools)
	pools[nomadscript.DefaultPool] = o.Clients
	return pools
}

// ClientZones returns those that the clients are given, or none if any may be used.
func (o NomadClusterOptions) ClientZones() []string {
	zones := slices.Clone(o.Clients.Zones)
	for _, name := range sortedKeys(o.NodePools) {
		for _, zone := range o.NodePools[name].Zones {
			if len(zones) > 0 && !slices.Contains(zones, zone) {
				zones = append(zones, zone)
			}
		}
	}
	return zones
}

func poolPath(name string) fault.Path {
	if name == nomadscript.DefaultPool {
		return fault.At("clients")
	}
	return fault.At("nodePools", name)
}

// checkPools is for options with their defaults, and takes them as they were given too.
func (o NomadClusterOptions) checkPools(faults *fault.List, given NomadClusterOptions, vpc Vpc, storage *EfsVolumes) {
	for _, name := range sortedKeys(o.NodePools) {
		if poolName.Require(faults, fault.At("nodePools", name), name); name == nomadscript.DefaultPool || name == "all" {
			faults.Add(fault.At("nodePools", name), name, "is a pool that Nomad has already", "choose another name; `clients` are the default pool")
		}
	}
	for _, name := range sortedKeys(o.Pools()) {
		pool, path, zones := o.Pools()[name], poolPath(name), given.Pools()[name].Zones
		faults.Nest(path, pool.validate(vpc, zones))
		check.Between(faults, slices.Concat(path, fault.At("count")), *pool.Count, 0, 10000)
		if storage != nil {
			checkMountable(faults, slices.Concat(path, fault.At("zones")), zones, storage.Zones)
		}
	}
	if storage != nil && len(o.NodePools) > 0 && o.Version == "2.0.1" {
		faults.Add(fault.At("version"), o.Version, "cannot run the EFS plugin in all pools", "use 2.0.2 or later")
	}
}

// lastingClients counts those that a deploy can wait for, which Spot ones are not.
func (o NomadClusterOptions) lastingClients() (count int) {
	for _, pool := range o.Pools() {
		if !pool.Spot {
			count += *pool.Count
		}
	}
	return count
}

// launchPools returns the clients by pool, and their Auto Scaling groups. All share one security group.
func (c nomadBuilder) launchPools(group securityGroup, bridge map[string]bool, servers dependable) (pools map[string]NomadMachines, launched []dependable) {
	pools, parent := map[string]NomadMachines{}, c.child("pools")
	for _, name := range sortedKeys(c.Pools()) {
		m := c.poolMachines(parent, name, group)
		pools[name] = m.launch(m.clientUserData(name, bridge[name]), servers)
		launched = append(launched, pools[name].Resource)
	}
	return pools, launched
}

func (c nomadBuilder) poolMachines(parent resourceScope, name string, group securityGroup) machineBuilder {
	m := machineBuilder{NomadMachineOptions: c.Pools()[name], cluster: c, name: c.Name + "-nomad-client", tag: "drydock:nomad-client", group: group}
	if name == nomadscript.DefaultPool {
		m.resourceScope = c.child("clients")
	} else {
		m.resourceScope, m.name = parent.child(name), c.Name+"-nomad-pool-"+name
	}
	m.createRole()
	c.grantClients(m.role)
	switch {
	case c.Storage == nil:
	case name == nomadscript.DefaultPool:
		m.role.grants = append(m.role.grants, c.Storage.allowMount(m.resourceScope, m.role.name, group.id)...)
	default:
		m.role.grants = append(m.role.grants, c.Storage.mountPolicy(m.resourceScope, m.role.name))
	}
	return m
}

func (m machineBuilder) clientUserData(pool string, bridge bool) string {
	machine := m.boot()
	client := nomadscript.Client{CSI: m.cluster.Storage != nil, Spot: m.Spot}
	if pool != nomadscript.DefaultPool {
		client.Pool = pool
	}
	if bridge {
		client.CNI, client.BridgeSubnet = nomadscript.CNIPlugins(machine.Architecture), bridgeSubnet(m.cluster.Vpc)
	}
	return machine.Client(client)
}

// bridgeSubnet returns another range if Nomad's own would hide a part of the VPC.
func bridgeSubnet(vpc Vpc) string {
	if whole, err := netip.ParsePrefix(vpc.Cidr); err == nil && whole.Overlaps(netip.MustParsePrefix("172.26.64.0/20")) {
		return "192.168.64.0/20"
	}
	return ""
}

func spotPolicy(template *autoscalinggroup.AutoscalingGroupLaunchTemplate) *autoscalinggroup.AutoscalingGroupMixedInstancesPolicy {
	return &autoscalinggroup.AutoscalingGroupMixedInstancesPolicy{
		LaunchTemplate: &autoscalinggroup.AutoscalingGroupMixedInstancesPolicyLaunchTemplate{
			LaunchTemplateSpecification: &autoscalinggroup.AutoscalingGroupMixedInstancesPolicyLaunchTemplateLaunchTemplateSpecification{
				LaunchTemplateId: template.Id, Version: template.Version,
			},
		},
		InstancesDistribution: &autoscalinggroup.AutoscalingGroupMixedInstancesPolicyInstancesDistribution{
			OnDemandBaseCapacity: number(0), OnDemandPercentageAboveBaseCapacity: number(0), SpotAllocationStrategy: new(defaultSpotStrategy),
		},
	}
}
