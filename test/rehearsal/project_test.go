//go:build rehearsal

package rehearsal_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	core "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/drydock/drydock/internal/rehearsal/readback"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/test/synth"
)

// project is a team's folder, as `drydock init` lays it out, and its account.
type project struct {
	*account
	dir string
	// deployed is the configuration that edits start from.
	deployed string
}

const smallCluster = `name: team
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.35", publicAccessCidrs: [203.0.113.0/24]}
nodeGroups: {general: {instanceTypes: [m7i.large], min: 1}}
`

func newProject(t *testing.T, engine, yaml string) *project {
	p := &project{account: newAccountFor(t, engine, "").lean().withMachines("team"), deployed: yaml}
	p.Env = slices.DeleteFunc(p.Env, func(entry string) bool { return strings.HasPrefix(entry, "DRYDOCK_CONFIG=") })
	p.Env = append(p.Env, "DRYDOCK_BIN="+binary)
	return p.clone("project")
}

// clone returns the project in another folder, with nothing that git would ignore.
func (p *project) clone(name string) *project {
	other := &project{account: p.account, dir: filepath.Join(p.Dir, name), deployed: p.deployed}
	must(p.t, os.CopyFS(filepath.Join(other.dir, "db"), os.DirFS("testdata/charts/db")))
	app := answered(json.Marshal(binary + " synth"))
	other.write("cdktf.json", fmt.Sprintf(`{"language": "typescript", "app": %s, "projectId": "team", "sendCrashReports": false}`, app))
	other.write("drydock.yaml", p.deployed)
	return other
}

func (p *project) write(name, text string) {
	must(p.t, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
}

// from returns the deployed configuration from a key to its end.
func (p *project) from(key string) string {
	_, rest, _ := strings.Cut(p.deployed, key)
	return key + rest
}

// try writes the deployed configuration with pairs of texts replaced.
func (p *project) try(oldAndNew ...string) *project {
	p.t.Helper()
	for i := 0; i < len(oldAndNew); i += 2 {
		contains(p.t, p.deployed, oldAndNew[i])
	}
	p.write("drydock.yaml", strings.NewReplacer(oldAndNew...).Replace(p.deployed))
	return p
}

// edit is try, for a change that stays.
func (p *project) edit(oldAndNew ...string) *project {
	p.t.Helper()
	p.try(oldAndNew...)
	p.deployed = strings.NewReplacer(oldAndNew...).Replace(p.deployed)
	return p
}

func (p *project) run(program string, args ...string) *exec.Cmd {
	cmd := p.command(program, args...)
	cmd.Dir = p.dir
	return cmd
}

func (p *project) plan(args ...string) *exec.Cmd {
	return p.run(binary, append([]string{"plan"}, args...)...)
}

func (p *project) drydock(verb string, stack ...string) *exec.Cmd {
	return p.run(binary, append([]string{verb, "--auto-approve"}, stack...)...)
}

// cdktf is the plain CLI, on one stack or a pattern.
func (p *project) cdktf(verb, stack string, flags ...string) *exec.Cmd {
	if stack != "*" {
		flags = append(flags, "--ignore-missing-stack-dependencies")
	}
	return p.run(p.Tools.Path("cdktf"), append([]string{verb, stack, "--auto-approve", "--no-color"}, flags...)...)
}

func (p *project) kubectl(args ...string) string {
	p.t.Helper()
	return succeeds(p.t, p.run(p.Tools.Path("kubectl"), append([]string{"--kubeconfig", ".kube/team.us-west-2.yaml"}, args...)...))
}

// refuses shows that each command fails with the texts, and that none of them has made or deleted anything.
func (p *project) refuses(t *testing.T, commands []*exec.Cmd, texts ...string) {
	t.Helper()
	before := answered(readback.TakeInventory(t.Context(), p.Stage))
	for _, cmd := range commands {
		contains(t, unwrapped(fails(t, cmd)), texts...)
	}
	after := answered(readback.TakeInventory(t.Context(), p.Stage))
	same(t, "made", nil, after.Since(before))
	same(t, "deleted", nil, before.Since(after))
}

// everyDeploy is each way to deploy the whole platform.
func (p *project) everyDeploy() []*exec.Cmd {
	return []*exec.Cmd{p.drydock("deploy"), p.cdktf("deploy", "*")}
}

func (p *project) everyDestroy() []*exec.Cmd {
	return []*exec.Cmd{p.drydock("destroy"), p.cdktf("destroy", "*")}
}

// unwrapped undoes the frames and line breaks that the engine and the CLI put in a message.
func unwrapped(output string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(output, "│", "")), " ")
}

// volume returns the volume that the claim of the release db is bound to.
func (p *project) volume(namespace string) *core.PersistentVolume {
	p.t.Helper()
	api := p.Kubernetes.CoreV1()
	bound, err := api.PersistentVolumeClaims(namespace).Get(p.t.Context(), "db-files", metav1.GetOptions{})
	must(p.t, err)
	return answered(api.PersistentVolumes().Get(p.t.Context(), bound.Spec.VolumeName, metav1.GetOptions{}))
}

// released builds the drydock of the released commit from this repository's history. It has tools of its own,
// which it installs now, since a stage lets nothing reach the network.
var released = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(filepath.Dir(binary), synth.ReleasedCommit)
	box, err := tools.Ensure(context.Background())
	if err != nil {
		return "", err
	}
	const script = `mkdir "$2"; git archive "$1" | tar -x -C "$2"; cd "$2"; go build -o drydock ./cmd/drydock; ./drydock tools install deploy`
	build := exec.Command("sh", "-ec", script, "sh", synth.ReleasedCommit, dir)
	build.Dir, build.Env = root, append(os.Environ(), "DRYDOCK_TOOLS="+box.Root())
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build %s, which a shallow clone lacks: %w\n%s", synth.ReleasedCommit, err, out)
	}
	return filepath.Join(dir, "drydock"), nil
})

func (p *project) deployAsReleased() {
	program, err := released()
	must(p.t, err)
	succeeds(p.t, p.run(program, "deploy", "--auto-approve"))
}
