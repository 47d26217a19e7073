package deploy_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/engine"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

const (
	network     = "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b]}\n"
	nodes       = network + "cluster: {version: \"1.35\"}\nnodeGroups: {general: {instanceTypes: [m7i.large], min: 2}}\n"
	nomad       = network + "nomad: {efs: {volumes: {cache: {}}}}\n"
	unprotected = "protect: false\n"

	// engineScript plans one change, or what a stack's folder says in plan.json and plan.error.
	engineScript = `#!/bin/sh
case $1 in
plan) if [ -e plan.error ]; then cat plan.error >&2; exit 1; fi ;;
show) cat plan.json 2>/dev/null ||
  echo '{"format_version": "1.2", "resource_changes": [{"address": "terraform_data.x", "mode": "managed", "change": {"actions": ["update"]}}]}' ;;
esac
`
)

// platform is a project whose applies only change its state.
type platform struct {
	*pretend.Project
	t     *testing.T
	steps []string
	// approve, if set, is asked, and failing names the stack whose apply fails.
	approve deploy.Approver
	failing string
}

func newPlatform(t *testing.T, yaml string) *platform {
	p := &platform{Project: pretend.New(t, yaml), t: t}
	p.program("engine", engineScript)
	return p
}

func deployed(t *testing.T, yaml string) *platform {
	p := newPlatform(t, yaml)
	p.Deploy()
	return p
}

func (p *platform) program(name, script string) {
	p.Write("bin/"+name, script)
	synth.Must(p.t, os.Chmod(p.Path("bin/"+name), 0o755))
}

func (p *platform) driver() *deploy.Driver {
	return &deploy.Driver{
		Platform: p.Platform, Stacks: p.Stacks, Places: app.Places{OutDir: p.OutDir(), ConfigFile: p.File},
		Synthesize: func(synthesize func() error) error { return synthesize() },
		Engine:     engine.Engine{Program: p.Path("bin/engine"), Env: []string{"PATH=" + p.Path("bin") + ":" + os.Getenv("PATH")}},
		Connect:    p.Account.Connect, Run: p.apply, Approve: p.approve,
	}
}

func (p *platform) apply(_ context.Context, step deploy.Step, cmd *exec.Cmd) error {
	if cmd.Args[1] != "apply" || filepath.Ext(cmd.Args[len(cmd.Args)-1]) != ".tfplan" {
		p.t.Errorf("%v does not apply the plan that was judged", cmd.Args)
	}
	p.steps = append(p.steps, step.Verb+" "+step.Stack)
	switch {
	case step.Stack == p.failing:
		return errors.New("the apply failed")
	case step.Verb == "deploy":
		p.Deploy(step.Stack)
	default:
		p.Destroy(step.Stack)
	}
	return nil
}

func (p *platform) deploy(name string) error { return p.driver().Deploy(p.t.Context(), name) }

func (p *platform) destroy(name string) error {
	_, err := p.driver().Destroy(p.t.Context(), name)
	return err
}

// expect checks the steps that ran, and that the error holds the text, or is nil if that is empty.
func (p *platform) expect(err error, text string, steps ...string) {
	p.t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		p.t.Errorf("the error is %v; want %q", err, text)
	}
	if !slices.Equal(p.steps, steps) {
		p.t.Errorf("the steps are %v, not %v", p.steps, steps)
	}
	p.steps = nil
}

func TestOrder(t *testing.T) {
	p := newPlatform(t, nomad+unprotected)
	p.expect(p.deploy("nomad"), "not deployed: network, efs;")
	p.expect(p.deploy("nomads"), "choose from network, efs, nomad")
	p.expect(p.deploy(""), "", "deploy network", "deploy efs", "deploy nomad")
	p.expect(p.deploy("efs"), "", "deploy efs")
	p.expect(p.destroy("nomads"), "choose from network, efs, nomad")
	p.expect(p.destroy("efs"), "still hold resources: nomad;")
	p.expect(p.destroy("nomad"), "", "destroy nomad")
	p.expect(p.destroy(""), "", "destroy efs", "destroy network")
	p.expect(p.destroy(""), "")
}

func TestAFailedOrDismissedStackStopsTheRest(t *testing.T) {
	p := deployed(t, nomad+unprotected)
	p.failing = "efs"
	p.expect(p.deploy(""), "the apply failed", "deploy network", "deploy efs")
	p.failing, p.approve = "", func(_ context.Context, step deploy.Step, _ string) error {
		if step.Stack == "efs" {
			return errors.New("not approved")
		}
		return nil
	}
	p.expect(p.deploy(""), "not approved", "deploy network")
	p.Write("cdktf.out/stacks/efs/plan.json", `{"format_version": "1.2"}`) // nobody is asked about no changes
	p.expect(p.deploy(""), "", "deploy network", "deploy efs", "deploy nomad")
	p.expect(p.destroy(""), "not approved", "destroy nomad")
}

func TestARefusalComesBeforeAnyStack(t *testing.T) {
	p := deployed(t, nomad)
	p.expect(p.destroy(""), "nothing was destroyed:\n  nomad.efs: would delete the file system")

	p.Write("cdktf.out/stacks/efs/plan.error", "has lifecycle.prevent_destroy set")
	p.Write("cdktf.out/stacks/efs/plan.json", `{"format_version": "1.2", "resource_changes": [`+
		`{"address": "aws_efs_file_system.efs_x_0123ABCD", "type": "aws_efs_file_system", "mode": "managed", "change": {"actions": ["delete", "create"]}}]}`)
	p.expect(p.deploy(""), "nothing was deployed: this plan would replace what is protected")

	p.Edit(strings.Replace(nomad, "cache", "store", 1))
	p.expect(p.deploy(""), "nothing was deployed:\n  nomad.efs.volumes.cache: ")
}

func TestUnreadableStateIsNotTakenForEmpty(t *testing.T) {
	p := deployed(t, nomad+unprotected)
	synth.Must(t, os.WriteFile(p.StateFile("efs"), []byte("{"), 0o600))
	p.expect(p.deploy(""), "cut short")
	p.expect(p.destroy(""), "cut short")
}

func TestADeployLiftsAWSsProtectionUnlessNoneIsPossible(t *testing.T) {
	p := deployed(t, nodes)
	p.Edit(nodes + unprotected)
	p.expect(p.destroy(""), "is not deployed yet")

	p.Edit(network + unprotected)
	p.expect(p.destroy(""), "", "destroy addons", "destroy nodes", "destroy cluster", "destroy network")
	if !strings.Contains(string(p.Read("cdktf.out.destroy/stacks/cluster/cdk.tf.json")), "set -- unprotect;") {
		t.Error("the destroy does not lift the cluster's protection")
	}
}

func TestARefusedDestroyLeavesTheCLIsStacksAlone(t *testing.T) {
	p := deployed(t, nodes)
	const stack = "cdktf.out/stacks/addons/cdk.tf.json"
	before := string(p.Read(stack))
	p.expect(p.driver().PrepareDestroy(t.Context(), []string{"*", "--auto-approve"}), "would delete the cluster")
	if string(p.Read(stack)) != before {
		t.Error("the stacks have changed")
	}
	p.expect(p.driver().PrepareDestroy(t.Context(), []string{"addons"}), "")
	if strings.Contains(string(p.Read(stack)), "prevent_destroy") {
		t.Error("the stack that holds no data still refuses its destroy")
	}
}

func TestRedeployNamesWhyKubernetesCannotBeReached(t *testing.T) {
	p := deployed(t, nodes+"namespaces: {apps: {}}")
	p.program("aws", "#!/bin/sh\necho \"no session for $*\" >&2\nexit 1\n")
	p.program("curl", "#!/bin/sh\nexit 1\n")
	p.expect(p.deploy("addons"), "no session for eks get-token --cluster-name demo")
}

// The stacks efs and lustre both follow network, and nomad follows efs.
const siblings = nomad + "lustre: {}\n" + unprotected

func TestSiblingsRunSideBySideAndOneFinishesAfterTheOtherFails(t *testing.T) {
	driver := deployed(t, siblings).driver()
	var finished sync.Map
	lustreBegan, efsFailed := make(chan struct{}), make(chan struct{})
	driver.Run = func(ctx context.Context, step deploy.Step, _ *exec.Cmd) error {
		switch step.Stack {
		case "efs":
			<-lustreBegan
			defer close(efsFailed)
			return errors.New("efs failed")
		case "lustre":
			close(lustreBegan)
			<-efsFailed
			time.Sleep(50 * time.Millisecond) // for a cancellation to arrive, if there were one
		}
		finished.Store(step.Stack, ctx.Err() == nil)
		return nil
	}
	err := driver.Deploy(t.Context(), "")
	lustre, _ := finished.Load("lustre")
	if _, nomad := finished.Load("nomad"); err == nil || err.Error() != "efs failed" || lustre != true || nomad {
		t.Errorf("got %v; lustre finished: %v; nomad began: %v", err, lustre, nomad)
	}
}

func TestOneStackIsAskedAboutAtATimeAndNoneAfterANo(t *testing.T) {
	driver := deployed(t, siblings).driver()
	var asked atomic.Int32
	driver.Run = func(context.Context, deploy.Step, *exec.Cmd) error { return nil }
	driver.Approve = func(_ context.Context, step deploy.Step, plan string) error {
		if asked.Add(1); !strings.HasPrefix(plan, step.Stack+": 1 to change") {
			t.Errorf("stack %s is shown as %s", step.Stack, plan)
		}
		if step.Stack == "network" {
			return nil
		}
		time.Sleep(200 * time.Millisecond) // for the sibling's plan to end
		return errors.New("not approved")
	}
	if err := driver.Deploy(t.Context(), ""); err == nil || asked.Load() != 2 {
		t.Errorf("got %v after %d questions", err, asked.Load())
	}
}
