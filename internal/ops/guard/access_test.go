package guard_test

import (
	"fmt"
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

const locksOut = "refused cluster.access: would leave you, arn:aws:iam::123456789012:role/deployer, with no admin's access"

func admitting(entries string) string {
	return with(nodes+"namespaces: {apps: {}}\n", `"1.35"`, `"1.35", access: {`+entries+`}`)
}

func entry(name, principal, rights string) string {
	return fmt.Sprintf("%s: {principal: %q, %s}, ", name, principal, rights)
}

var (
	colleague = entry("ada", "arn:aws:iam::123456789012:role/ada", "policy: clusterAdmin")
	deployer  = entry("me", pretend.Deployer, "policy: clusterAdmin")
)

func TestTheDeployerKeepsItsAccess(t *testing.T) {
	try(t, pretend.Deployed(t, apps),
		finds("a colleague as admin", admitting(colleague), locksOut),
		finds("whatever is protected", admitting(colleague)+unprotected, locksOut),
		quiet("a colleague as viewer", admitting(with(colleague, "clusterAdmin", "view"))),
		quiet("both as admins", admitting(colleague+deployer)),
	)
	try(t, pretend.Deployed(t, admitting(colleague+deployer)),
		finds("removed", admitting(colleague), locksOut),
		finds("demoted", admitting(colleague+with(deployer, "clusterAdmin", "view")), locksOut),
		quiet("left to RBAC", admitting(colleague+entry("me", pretend.Deployer, "groups: [deployers]"))),
		quiet("back to the default", apps),
	)
}

func TestAnAdminMayRemoveAnother(t *testing.T) {
	p := pretend.Deployed(t, admitting(colleague+deployer))
	p.Account.SignedInAs = "arn:aws:sts::123456789012:assumed-role/ada/tuesday"
	try(t, p, quiet("by ada", admitting(colleague)))
}

func TestANewClusterAdmitsItsDeployer(t *testing.T) {
	try(t, pretend.New(t, apps),
		quiet("by default", apps),
		finds("only a colleague", admitting(colleague), locksOut),
		quiet("nothing to deploy into it", with(cluster, `"1.35"`, `"1.35", access: {`+colleague+`}`)),
	)
}
