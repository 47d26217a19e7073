//go:build rehearsal

package rehearsal_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/drydock/drydock/internal/ops/lustreexports"
)

func TestLustreGoesOnlyOnceItHasExported(t *testing.T) {
	t.Parallel()
	const second = "    two: {bucket: results, prefix: two, export: [NEW]}\n"
	a, ctx := newAccount(t, "protect: false\nlustre:\n  repositories:\n    one: {bucket: results, prefix: one, export: [NEW]}\n"+second).lean(), t.Context()
	a.Env = append(a.Env, "DRYDOCK_BIN="+binary)
	succeeds(t, a.command(binary, "deploy", "network", "--auto-approve"))
	succeeds(t, a.command(binary, "deploy", "lustre", "--auto-approve"))
	links := answered(a.AWS.FSx.DescribeDataRepositoryAssociations(ctx, nil)).Associations
	fileSystem, one := *links[0].FileSystemId, *links[0].AssociationId
	requireLinks := func(want int) {
		t.Helper()
		if got := len(answered(a.AWS.FSx.DescribeDataRepositoryAssociations(ctx, nil)).Associations); got != want {
			t.Fatalf("there are %d links, not %d", got, want)
		}
	}
	// Plain cdktf, since nothing but the hook holds it back.
	cdktf := func(verb string) *run {
		return start(t, a.command(a.Tools.Path("cdktf"), verb, "lustre", "--auto-approve", "--ignore-missing-stack-dependencies", "--output", a.Dir+"/plain"))
	}

	t.Log("a link that leaves the configuration catches up first")
	a.Gateway.SetExportBacklog(fileSystem, 90*time.Second)
	contains(t, answered(lustreexports.Pending(ctx, a.AWS, fileSystem, one)), "1m30s ago")
	must(t, os.WriteFile(a.config, []byte(strings.Replace(string(answered(os.ReadFile(a.config))), second, "", 1)), 0o600))
	r := cdktf("deploy")
	r.until("not in S3 yet")
	requireLinks(2)
	a.Gateway.SetExportBacklog(fileSystem, 0)
	if r.wait() != 0 {
		t.Fatal("the deploy failed")
	}
	requireLinks(1)

	t.Log("one that cannot export stops the destroy, until it is given up")
	must(t, a.Gateway.MisconfigureLink(one, "no access"))
	r = cdktf("destroy")
	if r.wait() == 0 {
		t.Fatal("the destroy went through")
	}
	contains(t, r.output, "MISCONFIGURED")
	requireLinks(1)
	advice := strings.Fields(strings.Split(answered(lustreexports.Pending(ctx, a.AWS, fileSystem, one)), "`")[1])
	succeeds(t, a.command(a.Tools.Path(advice[0]), advice[1:]...))
	a.destroysAll()
}
