package guard_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

const (
	networkState = ".state/demo/us-west-2/network.tfstate"
	inBucket     = "state: {s3: {bucket: our-state}}\n"
)

var staging = with(network, "demo", "staging")

// requireBothRefused shows that neither a deploy nor a destroy goes on.
func requireBothRefused(t *testing.T, p *pretend.Project, parts ...string) {
	t.Helper()
	requireError(t, errorOf(p.Check()), parts...)
	platform, err := p.Teardown().Open()
	if err == nil {
		_, err = platform.CheckDestroy(t.Context(), []string{"network"})
	}
	requireError(t, err, parts...)
}

func TestAnotherAccountsStateIsRefused(t *testing.T) {
	p := pretend.Deployed(t, network)
	p.Account.SignedInAs = strings.Replace(pretend.Session, pretend.AccountID, "210987654321", 1)
	requireBothRefused(t, p, "is of a platform in account 123456789012, and the credentials are for account 210987654321")
}

func TestLostStateIsNoticed(t *testing.T) {
	const lost = "is missing or empty, but demo already has the resources of network"
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"gone":          {nil, []string{lost, "Bring the state here"}},
		"empty":         {map[string]string{networkState: ""}, []string{lost}},
		"holds nothing": {map[string]string{networkState: `{"version": 4, "resources": []}`}, []string{lost}},
		"backed up":     {map[string]string{networkState: "", networkState + ".backup": "{}"}, []string{lost, "network.tfstate.backup is the one before"}},
		"cut short":     {map[string]string{networkState: `{"version": 4, "reso`}, []string{"cut short or damaged", "restore it from your own backup"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := pretend.Deployed(t, network)
			synth.Must(t, os.RemoveAll(p.Path(".state")))
			for file, content := range c.files {
				p.Write(file, content)
			}
			requireBothRefused(t, p, c.want...)
		})
	}
}

func TestOneLostStateStopsTheStacksBeforeIt(t *testing.T) {
	p := pretend.Deployed(t, nodes)
	synth.Must(t, os.Remove(p.StateFile("nodes")))
	requireError(t, errorOf(p.Guard().Verdict(t.Context(), "network")), "the state of stack nodes")
}

func TestAFirstDeployNeedsAWSsWordThatItIsTheFirst(t *testing.T) {
	p := pretend.New(t, network)
	try(t, p, quiet("nothing there", network))
	p.Account.Denied = errors.New("AccessDenied")
	requireError(t, errorOf(p.Check()), "AWS does not say whether it exists", "AccessDenied")
}

func TestUnsavedStateStopsEverything(t *testing.T) {
	for yaml, restore := range map[string]string{network: "cp ", network + inBucket: "state push errored.tfstate"} {
		p := pretend.Deployed(t, yaml)
		p.Write("cdktf.out.other/stacks/network/errored.tfstate", "{}")
		p.Write("cdktf.out.other/stacks/network/cdk.tf.json", `"other/us-west-2/network.tfstate"`)
		try(t, p, quiet("another platform's", yaml))
		p.Write("cdktf.out.demo/stacks/network/errored.tfstate", "{}")
		p.Write("cdktf.out.demo/stacks/network/cdk.tf.json", string(p.Read("cdktf.out/stacks/network/cdk.tf.json")))
		requireBothRefused(t, p, "could not save the state of stack network", "cdktf.out.demo/stacks/network/errored.tfstate", restore)
	}
}

func TestStateDoesNotMoveByItself(t *testing.T) {
	p := pretend.Deployed(t, network).Edit(network + inBucket)
	requireBothRefused(t, p, "s3://our-state/demo/us-west-2/network.tfstate is missing", "It is in "+p.Path(networkState))
	synth.Must(t, os.MkdirAll(filepath.Dir(p.StateFile("network")), 0o700))
	synth.Must(t, os.Rename(p.Path(networkState), p.StateFile("network")))
	try(t, p, quiet("moved by hand", network+inBucket))
	requireBothRefused(t, p.Edit(network), "set `state` back")
}

const renamed = "drydock.yaml was deployed as demo in us-west-2, which still holds resources"

func TestANewNameOrRegionIsNoticed(t *testing.T) {
	p := pretend.Deployed(t, network)
	for _, after := range []string{staging, staging + inBucket, strings.ReplaceAll(network, "us-west-2", "us-east-2")} {
		requireBothRefused(t, p.Edit(after), renamed, "separateFrom: [demo/us-west-2]")
	}
	try(t, p, quiet("kept apart", staging+"separateFrom: [demo/us-west-2]"))
	p.Edit(network).Destroy("network")
	try(t, p, quiet("destroyed first", staging))
}

func TestANewNameIsNoticedInStateWithNoOrigin(t *testing.T) {
	p := pretend.Deployed(t, network)
	p.Rewrite("network", func(address string, _ map[string]any) bool { return !strings.HasPrefix(address, hook.GuardType) })
	requireError(t, errorOf(p.Edit(staging).Check()), renamed)
	p.Write("demo.yaml", network)
	try(t, p, quiet("its file is beside this one", staging))
}

func TestASecondPlatformComesFromASecondFile(t *testing.T) {
	p := pretend.Deployed(t, network)
	p.File = p.Path("staging.yaml")
	try(t, p, quiet("beside the first", staging))
}

func TestANewNameIsNoticedInAFreshClone(t *testing.T) {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	clone := func(remote, yaml string) *pretend.Project {
		p := pretend.New(t, yaml+inBucket)
		for _, args := range [][]string{{"init", "-q"}, {"remote", "add", "origin", remote}} {
			synth.Must(t, exec.Command("git", append([]string{"-C", p.Path(".")}, args...)...).Run())
		}
		return p
	}
	first := clone("git@git.example:team/infra.git", network).Deploy()
	same, other := clone("https://git.example/team/infra", staging), clone("https://git.example/team/web", staging)
	same.Account, other.Account = first.Account, first.Account
	requireError(t, errorOf(same.Check()), renamed, "s3://our-state/demo/us-west-2")
	try(t, other, quiet("another repository's, in the same bucket", staging+inBucket))
}

func TestOnlyTheDefaultWorkspacePasses(t *testing.T) {
	synth.Must(t, errors.Join(guard.CheckWorkspace(""), guard.CheckWorkspace("default")))
	requireError(t, guard.CheckWorkspace("staging"), `"staging"`, "unset TF_WORKSPACE")
}

func TestStateDoesNotFollowItsPrefix(t *testing.T) {
	prefixed := network + with(inBucket, "our-state", "our-state, keyPrefix: teams/a")
	p := pretend.Deployed(t, prefixed)
	try(t, p, quiet("the same", prefixed))
	requireBothRefused(t, p.Edit(with(prefixed, "teams/a", "teams/b")),
		"s3://our-state/teams/b/demo/us-west-2/network.tfstate is missing", "set `state` back")
	requireBothRefused(t, p.Edit(network+inBucket), "s3://our-state/demo/us-west-2/network.tfstate is missing")
	requireBothRefused(t, p.Edit(with(prefixed, "demo", "staging")), renamed, "s3://our-state/teams/a/demo/us-west-2")
}
