package app_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/synth/snapshot"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

// project makes example 01 the configuration, with its output beside it.
func project(t *testing.T) (file, outDir string) {
	file = synth.Project(t, synth.ExampleText(t, "01-eks"))
	outDir = filepath.Join(filepath.Dir(file), "cdktf.out")
	t.Setenv("DRYDOCK_CONFIG", file)
	t.Setenv("CDKTF_OUTDIR", outDir)
	return file, outDir
}

func run(t *testing.T, outDir string) snapshot.Files {
	t.Helper()
	synth.Must(t, app.Run(io.Discard))
	files, err := snapshot.Read(outDir)
	synth.Must(t, err)
	return files
}

func write(t *testing.T, file, content string) {
	t.Helper()
	synth.Must(t, os.MkdirAll(filepath.Dir(file), 0o755))
	synth.Must(t, os.WriteFile(file, []byte(content), 0o644))
}

func TestSynthIsRepeatableAnywhere(t *testing.T) {
	_, outDir := project(t)
	first := run(t, outDir)
	_, elsewhere := project(t)
	for _, difference := range run(t, elsewhere).Differences(first) {
		t.Error(difference)
	}
}

func TestFailureLeavesEarlierOutput(t *testing.T) {
	file, outDir := project(t)
	before := run(t, outDir)
	write(t, file, "name: demo\nregion: nowhere\n")
	if err := app.Run(io.Discard); err == nil {
		t.Fatal("a bad configuration was synthesized")
	}
	after, err := snapshot.Read(outDir)
	synth.Must(t, err)
	for _, difference := range after.Differences(before) {
		t.Error(difference)
	}
}

func TestDroppedStackGoesAndTerraformsFilesStay(t *testing.T) {
	file, outDir := project(t)
	run(t, outDir)
	write(t, filepath.Join(outDir, "stacks", "network", ".terraform.lock.hcl"), "lock")
	text, _, _ := strings.Cut(synth.ExampleText(t, "01-eks"), "cluster:")
	write(t, file, text)
	files := run(t, outDir)
	if len(files) != 3 || files["stacks/network/.terraform.lock.hcl"] != "lock" || files["stacks/network/cdk.tf.json"] == "" {
		t.Errorf("got %d files", len(files))
	}
}

func TestFolderOfAnotherPlatformIsRefused(t *testing.T) {
	_, outDir := project(t)
	for backend, refused := range map[string]bool{
		`{"path": "../../../.state/demo/us-west-2/network.tfstate"}`:    false,
		`{"key": "demo/us-west-2/network.tfstate"}`:                     false, // moving to S3 is the user's to do
		`{"path": "../../../.state/my-demo/us-west-2/network.tfstate"}`: true,
		`{"key": "demo/eu-west-1/network.tfstate"}`:                     true,
	} {
		write(t, filepath.Join(outDir, "stacks", "network", ".terraform", "terraform.tfstate"), `{"backend": {"config": `+backend+`}}`)
		if err := app.Run(io.Discard); (err != nil) != refused || refused && !strings.Contains(err.Error(), "is initialised for") {
			t.Errorf("%s: got %v", backend, err)
		}
	}
}

func TestStateIsBesideTheConfigurationWhereverTheOutputIs(t *testing.T) {
	file, _ := project(t)
	target, link := filepath.Join(t.TempDir(), "a", "b"), filepath.Join(t.TempDir(), "link")
	synth.Must(t, os.MkdirAll(target, 0o755))
	synth.Must(t, os.Symlink(target, link))
	platform, err := app.Load(file, io.Discard)
	synth.Must(t, err)
	stacks, err := app.Synth(platform, app.Places{OutDir: filepath.Join(link, "out")})
	synth.Must(t, err)
	content, err := os.ReadFile(filepath.Join(stacks[0].Dir, "cdk.tf.json"))
	synth.Must(t, err)
	project, err := filepath.EvalSymlinks(platform.Dir)
	synth.Must(t, err)
	want, err := filepath.Rel(stacks[0].Dir, filepath.Join(project, ".state/demo/us-west-2/network.tfstate"))
	if err != nil || !strings.Contains(stacks[0].Dir, "/a/b/out/") || !strings.Contains(string(content), `"path": "`+want+`"`) {
		t.Errorf("the state of %s is not at %s", stacks[0].Dir, want)
	}
}

func TestChangedChartFileMakesANewRelease(t *testing.T) {
	file, outDir := project(t)
	before := run(t, outDir)
	write(t, filepath.Join(filepath.Dir(file), "charts", "hello", "templates", "NOTES.txt"), "new")
	after := run(t, outDir)
	if after["stacks/addons/cdk.tf.json"] == before["stacks/addons/cdk.tf.json"] || len(after) != len(before)+1 {
		t.Errorf("the release is unchanged, or the old copy is still there: %d files, then %d", len(before), len(after))
	}
}
