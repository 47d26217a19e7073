//go:build rehearsal

package rehearsal_test

import "testing"

// withMachines gives the account's cluster of that name simulated nodes, pods and volumes.
func (a *account) withMachines(cluster string) *account {
	answered(a.Simulate(a.t.Context(), cluster))
	return a
}

func TestSTSNamesWhoeverTheStageActsAs(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "").withMachines("demo")
	caller := func() string { return succeeds(t, a.command(a.Tools.Path("aws"), "sts", "get-caller-identity")) }
	contains(t, caller(), a.Principal())
	a.ActAs("arn:aws:iam::123456789012:role/teams/admin")
	contains(t, caller(), "arn:aws:sts::123456789012:assumed-role/admin/")
}
