package config

import (
	"slices"

	"github.com/drydock/drydock/fault"
)

func (p *Platform) checkEfs(faults *fault.List, r *resolution) {
	if p.Efs == nil {
		return
	}
	vpc := p.Network.vpc()
	faults.Nest(fault.At("efs"), p.Efs.Validate(vpc))
	if p.Cluster == nil {
		faults.Add(fault.At("efs"), "", "is for Kubernetes, and the platform has no cluster", "add one; Nomad's file system is nomad.efs")
	}
	for _, pool := range r.Pools() {
		for _, zone := range pool.Zones {
			if p.Efs.Zone != "" && zone != p.Efs.Zone && slices.Contains(vpc.Zones, p.Efs.Zone) || p.Efs.Zone == "" && vpc.PrivateSubnets[zone] == "" {
				faults.Warn(pool.Path, "", "may start nodes in "+zone+", where the file system has no mount target and cannot be mounted",
					"keep the pods that claim it out of that zone, or use a regional file system with a private subnet in every zone")
				break
			}
		}
	}
}
