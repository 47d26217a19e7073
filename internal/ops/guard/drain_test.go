package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestAGroupInAwsAuthIsEmptiedBeforeItGoes(t *testing.T) {
	const spare = "{spare: {selfManaged: true, instanceTypes: [m7i.large], min: 3}, general:"
	byAwsAuth := with(nodes, `"1.35"`, `"1.35", nodeAuth: awsAuth`)
	p := pretend.Deployed(t, with(byAwsAuth, "{general:", spare))
	try(t, p, quiet("empty", byAwsAuth))
	p.Account.Sizes["nodeGroups.spare"] = 3
	try(t, p, finds("running", byAwsAuth, "refused nodeGroups.spare: would lose its row in aws-auth before its 3 nodes are drained"))

	p = pretend.Deployed(t, with(nodes, "{general:", spare))
	p.Account.Sizes["nodeGroups.spare"] = 3
	try(t, p, quiet("by an access entry, which outlives it", nodes))
}
