package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/installer"
)

var hostedZoneID = check.NewFormat(`Z[A-Z0-9]{1,31}`, "the id of a hosted zone", "write it like Z0123456789ABCDEFGHIJ, with no /hostedzone/ before it")

func checkZoneIDs(faults *fault.List, ids []string) {
	check.Each(faults, fault.At("zoneIds"), ids, func(path fault.Path, id string) { hostedZoneID.Require(faults, path, id) })
}

// checkRoute53Reachable is for pods that change records. Route 53 is a global service, which Drydock's endpoints do not cover.
func checkRoute53Reachable(faults *fault.List, p installer.Platform) {
	if p.NoInternet {
		faults.Warn(fault.At("zoneIds"), "", "are in Route 53, which nodes with no way out of the VPC cannot call", "give the network a NAT gateway, or the pods a proxy")
	}
}

func (s resourceScope) hostedZoneArns(ids []string) (arns []string) {
	for _, id := range ids {
		arns = append(arns, s.arn("route53:::hostedzone/"+id))
	}
	return arns
}
