package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestTheNetworkIsNotTakenFromUnderAnything(t *testing.T) {
	const zones = "us-west-2a, us-west-2b"
	p := pretend.Deployed(t, cluster)
	try(t, p,
		quiet("a zone appended", with(cluster, zones, zones+", us-west-2c")),
		finds("a zone put first", with(cluster, zones, "us-west-2c, "+zones), "refused network: would delete subnet-"),
		finds("a zone replaced", with(cluster, "us-west-2b", "us-west-2c")+unprotected, "refused network: would delete subnet-"),
		finds("other addresses", with(cluster, "network: {", "network: {cidr: 10.9.0.0/16, "), "refused network: would delete subnet-"),
	)
	own := with(cluster, "network: {", "network: {existing: {vpcId: vpc-00000001, privateSubnets: {us-west-2a: subnet-0000000a, us-west-2b: subnet-0000000b}}, ")
	try(t, p,
		finds("named as existing", own, "refused network: has left the configuration, and is still in use by cluster"),
		finds("and retired", own+"retire: [network]", "refused network: would delete subnet-"),
	)
	try(t, pretend.Deployed(t, network), quiet("nothing stands on it", with(network, zones, "us-west-2c, "+zones)))
}

func TestADroppedStackIsNotForgotten(t *testing.T) {
	p := pretend.Deployed(t, nodes)
	p.Write(".state/demo/us-west-2/nodes copy.tfstate", string(p.Read(".state/demo/us-west-2/nodes.tfstate")))
	try(t, p,
		finds("dropped", cluster, "refused addons, nodes: the configuration no longer has these stacks"),
		quiet("retired", cluster+"retire: [addons, nodes]"),
	)
	try(t, p.Deploy(), quiet("dropped once empty", cluster))
}
