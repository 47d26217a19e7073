package app_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

const network = "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b]}\n"

func TestStacksThatAreBeingAppliedStayAsTheyAre(t *testing.T) {
	file, outDir := project(t)
	write(t, file, network)
	before := run(t, outDir)
	end := app.HoldElsewhere(t, outDir)
	run(t, outDir) // the same stacks do no harm
	write(t, file, network+"tags: {draft: a}")
	for _, err := range []error{app.Run(io.Discard), app.Claim(outDir)} {
		if !errors.Is(err, app.ErrInUse) {
			t.Errorf("got %v", err)
		}
	}
	const stack = "stacks/network/cdk.tf.json"
	if now, err := os.ReadFile(filepath.Join(outDir, stack)); err != nil || strings.Contains(string(now), "draft") {
		t.Errorf("the draft has reached the stacks: %v", err)
	}
	end()
	synth.Must(t, app.Claim(outDir))
	if run(t, outDir)[stack] == before[stack] {
		t.Error("the holder cannot change its own stacks")
	}
}

func TestOutputIsPrivate(t *testing.T) {
	_, outDir := project(t)
	synth.Must(t, os.MkdirAll(filepath.Join(outDir, "stacks", "addons"), 0o755)) // as an older version left it
	run(t, outDir)
	for name, want := range map[string]fs.FileMode{"stacks/addons": 0o700, "stacks/addons/cdk.tf.json": 0o600, "stacks/addons/assets": 0o700} {
		info, err := os.Stat(filepath.Join(outDir, name))
		if synth.Must(t, err); info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}

func TestOnlyAChangedBackendIsForgotten(t *testing.T) {
	file, outDir := project(t)
	write(t, file, network)
	run(t, outDir)
	record := filepath.Join(outDir, "stacks", "network", ".terraform", "terraform.tfstate")
	for _, c := range []struct {
		more string
		kept bool
	}{{"tags: {team: a}", true}, {"state: {s3: {bucket: our-state}}", false}} {
		write(t, record, "{}")
		write(t, file, network+c.more)
		synth.Must(t, app.Run(io.Discard))
		if _, err := os.Stat(record); (err == nil) != c.kept {
			t.Errorf("after %s: %v", c.more, err)
		}
	}
}

func TestARehearsalsShellHasItsOwnState(t *testing.T) {
	rehearsal := t.TempDir()
	t.Setenv(app.RehearsalVariable, rehearsal)
	platform, err := app.Load(synth.Project(t, network), io.Discard)
	synth.Must(t, err)
	if filepath.Dir(app.OwnOutDir(platform)) != rehearsal {
		t.Errorf("the output goes to %s", app.OwnOutDir(platform))
	}
	// The cdktf CLI still chooses the project's folder.
	stacks, err := app.Synth(platform, app.Places{OutDir: filepath.Join(platform.Dir, "cdktf.out")})
	synth.Must(t, err)
	content, err := os.ReadFile(filepath.Join(stacks[0].Dir, "cdk.tf.json"))
	if want := "/" + filepath.Base(rehearsal) + "/.state/demo/us-west-2/network.tfstate"; err != nil || !strings.Contains(string(content), want) {
		t.Errorf("the state is not in %s: %v", want, err)
	}
}

func TestADestroyNeedsOnlyToKnowThePlatform(t *testing.T) {
	for yaml, want := range map[string]string{
		network: "valid",
		network + "charts: {db: {chart: ./gone}}\nunknown: 1": "invalid",
		network + "cluster: {version: [1]}":                   "invalid",
		"region: us-west-2":                                   "refused",
		"name: demo\nregion: nowhere":                         "refused",
		"name: [":                                             "refused",
	} {
		var warnings strings.Builder
		file := synth.Project(t, yaml)
		platform, valid, err := app.LoadForDestroy(file, &warnings)
		got := map[bool]string{true: "valid", false: "invalid"}[valid]
		if err != nil {
			got = "refused"
		} else if platform.Name != "demo" || platform.Dir != filepath.Dir(file) || valid != (warnings.Len() == 0) {
			t.Errorf("%s is read as %+v, with the warning %q", yaml, platform, warnings.String())
		}
		if got != want {
			t.Errorf("%s is %s: %v", yaml, got, err)
		}
	}
}
