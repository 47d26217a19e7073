package tools

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// bench is a tools folder, and a conda that makes shellcheck and a python.
type bench struct {
	*testing.T
	root, conda string
}

var shellcheck = checker("shellcheck", "1.0", condaForge{})

func newBench(t *testing.T) bench {
	b := bench{T: t, root: t.TempDir(), conda: t.TempDir()}
	b.write(filepath.Join(b.conda, "micromamba"), `#!/bin/sh
here=$(dirname "$0")
echo "$@" >>"$here/calls"
mkdir -p "$4/bin" "$4/include" "$CONDA_PKGS_DIRS" && touch "$4/bin/python"
if [ -e "$here/fail" ]; then echo "no space left"; exit 1; fi
touch "$4/bin/shellcheck"
`)
	t.Setenv("PATH", b.conda+":"+os.Getenv("PATH"))
	return b
}

func (b bench) write(file, text string) {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o755); err != nil {
		b.Fatal(err)
	}
}

func (b bench) ensure() (*Toolbox, error) {
	box := boxIn(b.root, linuxAMD64)
	return box, box.ensure(b.Context(), Set{shellcheck})
}

func boxIn(root string, p platform) *Toolbox {
	return &Toolbox{root: root, platform: p, programs: map[string]string{}, progress: io.Discard, outer: os.Environ()}
}

func (b bench) ensureInstalls(total int) *Toolbox {
	b.Helper()
	box, err := b.ensure()
	if err != nil {
		b.Fatal(err)
	}
	calls, _ := os.ReadFile(filepath.Join(b.conda, "calls"))
	if got := strings.Count(string(calls), "--override-channels --channel conda-forge shellcheck="); got != total {
		b.Fatalf("conda has run %d times, not %d:\n%s", got, total, calls)
	}
	return box
}

func (b bench) ensureFails(texts ...string) {
	b.Helper()
	_, err := b.ensure()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			b.Errorf("the error lacks %q: %v", text, err)
		}
	}
}

func TestInstallsOnceForManyCallers(t *testing.T) {
	b := newBench(t)
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			if _, err := b.ensure(); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()
	b.ensureInstalls(1)
}

func TestExposesOnlyItsOwnPrograms(t *testing.T) {
	box := newBench(t).ensureInstalls(1)
	exposed, _ := filepath.Glob(filepath.Join(filepath.Dir(box.Path("shellcheck")), "*"))
	if want := []string{box.Path("shellcheck")}; !slices.Equal(exposed, want) {
		t.Errorf("exposed %v, not %v", exposed, want)
	}
}

func TestLeavesNeitherDownloadsNorHeaders(t *testing.T) {
	box := newBench(t).ensureInstalls(1)
	for _, name := range []string{condaPackages, "shellcheck-1.0/include"} {
		if firstExisting(filepath.Join(box.root, name)) != "" {
			t.Errorf("%s is left", name)
		}
	}
}

func TestTheFolderIsTheSameThroughALinkAndBeforeItExists(t *testing.T) {
	target, link := truePath(t.TempDir()), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	t.Setenv(rootVariable, filepath.Join(link, "new", "tools"))
	if box, err := Ensure(t.Context()); err != nil || box.Root() != filepath.Join(target, "new", "tools") || firstExisting(box.Root()) != "" {
		t.Errorf("got %+v, %v", box, err)
	}
}

func TestInstallsAgainWhenStale(t *testing.T) {
	b := newBench(t)
	b.ensureInstalls(1)

	b.write(filepath.Join(b.root, "shellcheck-1.0.pins"), "programs other\n")
	b.ensureInstalls(2)

	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(b.root, moved); err != nil {
		t.Fatal(err)
	}
	b.root = moved
	b.ensureInstalls(3)

	os.RemoveAll(filepath.Join(b.root, "shellcheck-1.0"))
	b.ensureInstalls(4)
}

func TestRecoversFromAnUnfinishedInstall(t *testing.T) {
	b := newBench(t)
	b.write(filepath.Join(b.conda, "fail"), "")
	b.ensureFails("no space left", "shellcheck-1.0.log")
	os.Remove(filepath.Join(b.conda, "fail"))
	b.ensureInstalls(2)
}

func TestSparesAFolderThatIsNotOurs(t *testing.T) {
	b := newBench(t)
	theirs := filepath.Join(b.root, "shellcheck-1.0", "notes.txt")
	b.write(theirs, "mine")
	b.ensureFails("drydock did not make it")
	if _, err := os.Stat(theirs); err != nil {
		t.Error(err)
	}
}

func TestSaysWhenThereIsNoConda(t *testing.T) {
	b := newBench(t)
	t.Setenv("PATH", t.TempDir())
	b.ensureFails("micromamba, mamba and conda")
}

func TestEnvFrom(t *testing.T) {
	box := Toolbox{root: "/t", exposed: []string{"/t/a/exposed", "/t/b/exposed"}, mirrors: []string{"/t/c/plugins"}}
	env := box.EnvFrom([]string{"PATH=/bin", "AWS_PROFILE=work", "TF_CLI_CONFIG_FILE=theirs"})
	for _, want := range []string{"PATH=/t/a/exposed:/t/b/exposed:/bin", "AWS_PROFILE=work", "TF_CLI_CONFIG_FILE=" + box.Mirror(), "DRYDOCK_TOOLS=/t", "CHECKPOINT_DISABLE=1"} {
		if !slices.Contains(env, want) {
			t.Errorf("%v lacks %s", env, want)
		}
	}
	if slices.Contains(env, "PATH=/bin") || slices.Contains(env, "TF_CLI_CONFIG_FILE=theirs") {
		t.Errorf("%v keeps a value that was replaced", env)
	}
}

func TestEnvFromDropsWhatWouldRedirectTheEngine(t *testing.T) {
	box := Toolbox{root: "/t"}
	dropped := []string{"TF_DATA_DIR=/elsewhere", "TF_CLI_ARGS=-state=other", "TF_CLI_ARGS_plan=-target=x"}
	kept := []string{"TF_LOG=debug", "TF_WORKSPACE=staging"} // which the guard refuses by name
	env := box.EnvFrom(slices.Concat(dropped, kept))
	for _, entry := range slices.Concat(dropped, kept) {
		if slices.Contains(env, entry) != slices.Contains(kept, entry) {
			t.Errorf("%v is wrong about %s", env, entry)
		}
	}
}
