//go:build rehearsal

package rehearsal_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	ps "github.com/shirou/gopsutil/v4/process"

	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/sys/process"
)

func TestAKilledDeployFinishesAndItsDataIsProtected(t *testing.T) {
	t.Parallel()
	killThenProtect(t, "terraform")
}

func TestAKilledDeployFinishesAndItsDataIsProtectedWithOpenTofu(t *testing.T) {
	t.Parallel()
	killThenProtect(t, "tofu")
}

// One platform serves both, as the second part needs what the first leaves.
func killThenProtect(t *testing.T, engine string) {
	a := newAccountFor(t, engine, "").lean()
	const lustre = "lustre: {capacityGiB: 1200, repositories: {data: {}}}\n"
	const deployed = "name: two\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b], nat: none}\ncluster: {version: \"1.35\", publicAccessCidrs: [192.0.2.0/24]}\n" + lustre
	drydock := func(edits *strings.Replacer, args ...string) *exec.Cmd {
		must(t, os.WriteFile(a.config, []byte(edits.Replace(deployed)), 0o600))
		return a.command(binary, args...)
	}
	unchanged := strings.NewReplacer()
	contains(t, succeeds(t, drydock(unchanged, "plan")), "to create", "cluster: waiting for network", "lustre: waiting for network")

	killed := start(t, drydock(unchanged, "deploy", "--auto-approve"))
	killed.until("lustre: aws_")
	killed.kill(engine, func(*ps.Process) error { return nil })
	contains(t, succeeds(t, drydock(unchanged, "plan")), "network: no changes", "lustre: no changes")
	succeeds(t, drydock(unchanged, "deploy", "--auto-approve"))
	contains(t, succeeds(t, drydock(unchanged, "plan")), "network: no changes", "lustre: no changes", "cluster: no changes")
	built := a.added()
	if text := strings.Join(built, "\n"); strings.Count(text, "Lustre file system") != 1 || strings.Count(text, "bucket ") != 1 {
		t.Errorf("something was made twice, or not at all:\n%s", text)
	}

	replacing := strings.NewReplacer("capacityGiB", "zone: us-west-2b, capacityGiB", "version:", "serviceCidr: 172.21.0.0/16, version:")
	contains(t, fails(t, drydock(replacing, "plan")), "forced by subnet_ids: LOSES the file system", "service_ipv4_cidr: LOSES the cluster")
	contains(t, fails(t, drydock(replacing, "deploy", "lustre", "--auto-approve")), "prevent_destroy")
	contains(t, fails(t, drydock(unchanged, "destroy", "--auto-approve")), "nothing was destroyed", "aws_fsx_lustre_file_system.", "aws_s3_bucket.")
	for _, c := range []struct{ old, replacement, plan, deploy string }{
		{lustre, "", "`retire: [lustre]`", "`retire: [lustre]`"},
		{lustre, "retire: [lustre]\n", "LOSES the bucket", "set `protect: false`"},
		{"name: two", "name: three", "was deployed as two", "was deployed as two"},
		{"1.35", "1.37", "one minor version at a time", "one minor version at a time"},
	} {
		edit := strings.NewReplacer(c.old, c.replacement)
		contains(t, fails(t, drydock(edit, "plan")), c.plan)
		contains(t, fails(t, drydock(edit, "deploy", "--auto-approve")), c.deploy)
	}
	if lost := built.Since(answered(readback.TakeInventory(t.Context(), a.Stage))); len(lost) > 0 {
		t.Errorf("these are gone: %v", lost)
	}
}

// kill ends drydock with no warning, and waits for the engines.
// Unless toEngine ends that too, it outlives drydock to finish its stack and save its state.
func (r *run) kill(engine string, toEngine func(*ps.Process) error) {
	var engines []int
	for _, child := range answered(answered(ps.NewProcess(int32(r.cmd.Process.Pid))).Children()) {
		if name, _ := child.Name(); name == engine { // a child that has ended has no name
			engines = append(engines, int(child.Pid))
			must(r.T, toEngine(child))
		}
	}
	must(r.T, r.cmd.Process.Kill())
	if len(engines) == 0 {
		r.Fatal("no engine was at work")
	}
	r.wait()
	for slices.ContainsFunc(engines, process.Running) {
		time.Sleep(100 * time.Millisecond)
	}
}
