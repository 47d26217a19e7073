package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestTheVersionOnlyTakesOneStepUp(t *testing.T) {
	at := func(version string) string { return with(cluster, "1.35", version) }
	try(t, pretend.Deployed(t, cluster),
		quiet("one up", at("1.36")),
		finds("one down", at("1.34"), "refused cluster: the cluster runs 1.35, and a deploy cannot take it"),
	)
	p := pretend.Deployed(t, at("1.34"))
	try(t, p, finds("two up", at("1.36"), "refused cluster: the cluster runs 1.34, and EKS upgrades it by one minor version at a time, not to 1.36\n"+
		`    First set cluster.version to "1.35"`))
	p.Account.Version = "1.35" // as AWS does when support ends
	try(t, p,
		quiet("one up from AWS's", at("1.36")),
		finds("unchanged, and behind AWS's", at("1.34"), "refused cluster: the cluster runs 1.35, and a deploy cannot take it"),
	)
}
