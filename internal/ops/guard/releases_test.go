package guard_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

func withClaim(t *testing.T, yaml string) *pretend.Project {
	p := pretend.Deployed(t, yaml)
	p.Account.Kubernetes.AddClaim("apps", "data", "apps/db")
	return p
}

func TestAReleaseWithAClaimIsNotUninstalled(t *testing.T) {
	const uninstalls = " charts.db: would uninstall the release apps/db, which has data in PersistentVolumeClaim apps/data"
	try(t, withClaim(t, db),
		quiet("unchanged", db),
		finds("removed", apps, "refused"+uninstalls+"\n    To keep it, leave it in the namespace apps, and give a renamed entry `renamedFrom: db`. "+
			"To let it go, add `giveUp: [charts.db]`"),
		finds("renamed", with(db, "{db:", "{store:"), "refused"+uninstalls),
		finds("moved", with(db, "namespace: apps", "namespace: default"), "refused"+uninstalls),
		quiet("renamedFrom", with(db, "{db: {", "{store: {renamedFrom: db, ")),
		finds("given up", apps+"giveUp: [charts.db]", "allowed"+uninstalls),
		finds("another given up", apps+"giveUp: [charts.d]", "refused"+uninstalls),
		finds("given up under its new name", with(db, "{db: {", "{store: {renamedFrom: db, ", "namespace: apps", "namespace: default")+"giveUp: [charts.store]",
			"allowed"+uninstalls),
		finds("unprotected", apps+unprotected, "allowed"+uninstalls),
	)
}

func TestAReleaseWithNoClaimGoesWithoutFuss(t *testing.T) {
	p := pretend.Deployed(t, db)
	p.Account.Kubernetes.AddClaim("apps", "other", "apps/db2")
	try(t, p, quiet("removed", apps), quiet("renamed", with(db, "{db:", "{store:")))
}

func TestAReleaseStaysWhileOthersUseItsKinds(t *testing.T) {
	p := pretend.Deployed(t, db)
	own := guard.Object{Kind: "Backup", Namespace: "apps", Name: "own", Release: "apps/db"}
	p.Account.Kubernetes.Custom = map[string][]guard.Object{"apps/db": {own}}
	try(t, p, quiet("only its own", apps))
	p.Account.Kubernetes.Custom["apps/db"] = []guard.Object{own, {Kind: "Issuer", Name: "theirs"}}
	try(t, p, finds("removed", apps, "refused charts.db: would uninstall the release apps/db, and with its definitions delete Issuer theirs\n"))
}

// cdktf leaves the last part of a path out of an address if the part before ends in it.
func TestAChartNamedLikeItsResourceCanBeGivenUp(t *testing.T) {
	p := pretend.Deployed(t, with(db, "{db:", "{my-release:"))
	p.Account.Kubernetes.AddClaim("apps", "data", "apps/my-release")
	try(t, p, finds("removed", apps, "refused charts.my-release: "))
}

func TestASilentClusterIsNotTakenForAnEmptyOne(t *testing.T) {
	p := withClaim(t, db)
	p.Account.Kubernetes.Down = errors.New("connection refused")
	try(t, p, quiet("nothing to ask", db), quiet("nothing protected", apps+unprotected))
	requireError(t, errorOf(p.Edit(apps).Check()), "cannot tell what stack addons would lose", "connection refused")
}

func TestTheDriverOfAClaimStays(t *testing.T) {
	const ebs = "addons: {ebsCsi: {}}\n"
	try(t, withClaim(t, db),
		finds("removed", with(db, ebs, ""), "refused addons.ebsCsi: would remove the driver that mounts PersistentVolumeClaim apps/data"),
		finds("with the claim's chart", with(apps, ebs, "")+"giveUp: [charts.db]", "allowed charts.db"),
	)
	try(t, pretend.Deployed(t, db), quiet("no claim", with(db, ebs, "")))
}

func TestAChartMovesBetweenStacksAsItRuns(t *testing.T) {
	before := db + "lustre: {claims: [apps/shared]}\n"
	after := with(before, "namespace: apps}", "namespace: apps, after: [lustre]}")
	p := withClaim(t, before)
	try(t, p, finds("to another namespace too", with(after, "namespace: apps", "namespace: default"), "refused charts.db: would move to another stack and"))
	takesOver := func(stack string, want ...string) {
		t.Helper()
		verdict, err := p.Guard().Verdict(t.Context(), stack)
		if synth.Must(t, err); verdict.Refusal != "" || !slices.Equal(verdict.Existing, want) {
			t.Errorf("the verdict on %s is %+v; want it to take over %v", stack, verdict, want)
		}
	}
	p.Edit(after)
	takesOver("volumes", "volumes/charts/db/release")
	p.Deploy("addons").Deploy("addons") // no state has the release now
	takesOver("volumes", "volumes/charts/db/release")
	p.Deploy("volumes")
	takesOver("volumes")

	p.Edit(before)
	takesOver("addons", "addons/charts/db/release")
	p.Deploy("addons")
	try(t, p, quiet("while both states have it", before))
}
