package guard_test

import (
	"testing"

	"github.com/drydock/drydock/test/pretend"
)

func TestTheCniMovesOneMinorVersionAtATime(t *testing.T) {
	const running, jumps = "v1.21.3-eksbuild.1", "refused addons.vpcCni: the VPC CNI runs v1.21.3-eksbuild.1, and moves by one minor version at a time, not to "
	at := func(version string) string {
		return cluster + "addons: {vpcCni: {version: " + version + "-eksbuild.1}}\n"
	}
	p := pretend.Deployed(t, cluster)
	p.Account.RunningCni, p.Account.DefaultCni = running, running
	p.Deploy()
	p.Account.DefaultCni, p.Account.LatestCni = "v1.24.0-eksbuild.1", "v1.25.0-eksbuild.1"
	try(t, p,
		finds("the latest", cluster+"addons: {vpcCni: {version: latest}}", jumps+"v1.25.0"),
		quiet("the pin holds", cluster),
		finds("a new revision", with(cluster, `"1.35"`, `"1.35", imageRevision: "2"`),
			jumps+"v1.24.0-eksbuild.1\n    First set its version (addons.vpcCni.version) to a release of v1.22, then v1.23 and deploy"),
		finds("a new Kubernetes", with(cluster, "1.35", "1.36"), jumps+"v1.24.0"),
		quiet("one up", at("v1.22.6")),
		finds("two up", at("v1.23.0"), jumps+"v1.23.0"),
		finds("two down", at("v1.19.0"), jumps+"v1.19.0"),
	)
	p.Account.RunningCni = "v1.23.1-eksbuild.1"
	try(t, p, quiet("stepped by hand", with(cluster, "1.35", "1.36")))
}
