package guard_test

import (
	"errors"
	"testing"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/test/pretend"
)

func TestADestroyStopsAtWhatIsProtected(t *testing.T) {
	p := withClaim(t, db)
	destroy := func(names []string, want ...string) {
		t.Helper()
		findings, err := p.Teardown().Guard().CheckDestroy(t.Context(), names)
		expect(t, "destroy", findings, err, want...)
	}
	all, addons := stackgraph.Names(), []string{"addons"}
	destroy(all, "refused cluster: would delete the cluster", "refused cluster: would delete the key")
	destroy(addons, "refused charts.db: would uninstall the release apps/db, which has data in PersistentVolumeClaim apps/data\n    To destroy it, set `protect: false`")

	p.Edit(db + unprotected)
	destroy(addons, "allowed charts.db")
	destroy(all, "allowed cluster: would delete the cluster", "refused cluster: AWS would refuse", "allowed cluster: would delete the key", "allowed charts.db")

	p.Edit(db + unprotected).Deploy()
	p.Account.Kubernetes.Down = errors.New("connection refused")
	destroy(all, "allowed cluster: would delete the cluster", "allowed cluster: would delete the key")
}

func TestADestroyGoesByTheStateAndNotTheFile(t *testing.T) {
	p := pretend.Deployed(t, nodes).Edit(network).Teardown()
	requireError(t, errorOf(p.Guard().CheckDestroy(t.Context(), []string{"network"})), "still hold resources: cluster, nodes, addons;")
	findings, err := p.Guard().CheckDestroy(t.Context(), stackgraph.Names())
	expect(t, "all", findings, err, "refused cluster: would delete the cluster", "refused cluster: would delete the key")
	findings, err = p.Guard().CheckDestroy(t.Context(), []string{"addons", "nodes"})
	expect(t, "those with no data", findings, err)
}

func TestADeployOfOneStackIsJudgedWithThoseThatFollowIt(t *testing.T) {
	both := db + with(efs, network, "")
	platform := withClaim(t, both).Edit(with(both, "{db:", "{store:")).Guard()
	for name, want := range map[string][]string{"network": {"refused charts.db"}, "nodes": {"refused charts.db"}, "efs": nil} {
		findings, err := platform.CheckDeploy(t.Context(), name)
		expect(t, name, findings, err, want...)
	}
}
