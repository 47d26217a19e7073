//go:build rehearsal

package rehearsal_test

import "testing"

func TestALaunchThatAWSRetriesDoesNotFailTheDeploy(t *testing.T) {
	t.Parallel()
	a := newAccount(t, "  own: {selfManaged: true, instanceTypes: [m7i.large], min: 1}\n").lean().withMachines("plain")
	a.Gateway.FailFirstLaunches()
	for _, stack := range []string{"network", "cluster", "nodes"} {
		succeeds(t, a.command(binary, "deploy", stack, "--auto-approve"))
	}
}
