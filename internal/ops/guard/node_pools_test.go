package guard_test

import (
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/test/pretend"
)

const (
	karpenter = nodes + unprotected + "addons: {karpenter: {}}\n"
	pool      = "nodePools: {general: {}}\n"
)

func autoMode(yaml string) string { return with(yaml, `"1.35"`, `"1.35", autoMode: {}`) }

func TestALivePoolKeepsItsProvisioner(t *testing.T) {
	try(t, pretend.Deployed(t, karpenter+pool),
		finds("moved", autoMode(karpenter)+"nodePools: {general: {provisioner: autoMode}}",
			"refused nodePools.general: is served by karpenter, and a live pool cannot pass to autoMode"),
		quiet("another beside it", autoMode(karpenter)+"nodePools: {general: {provisioner: karpenter}, next: {provisioner: autoMode}}"),
	)
}

func TestKarpenterGoesAfterItsNodes(t *testing.T) {
	const refusal = "refused addons.karpenter: would remove Karpenter before "
	try(t, pretend.Deployed(t, karpenter+pool), finds("with its pool", nodes+unprotected, refusal+"the pool general"), quiet("the pool", karpenter))
	p := pretend.Deployed(t, karpenter)
	try(t, p, quiet("with no node", nodes+unprotected))
	p.Account.Kubernetes.Kubelets = []guard.Node{{Name: "system"}, {Name: "draining", OfKarpenter: true}}
	try(t, p, finds("with a node", nodes+unprotected, refusal+"the node draining"))
}

func TestAutoModeIsSwitchedOnAndStaysOn(t *testing.T) {
	try(t, pretend.Deployed(t, nodes), quiet("switched on", autoMode(nodes)))
	try(t, pretend.Deployed(t, autoMode(nodes)),
		finds("dropped", nodes, "refused cluster: has Auto Mode on"),
		quiet("idle", with(autoMode(nodes), "autoMode: {}", "autoMode: {builtInPools: []}")),
	)
}
