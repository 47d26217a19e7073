//go:build engine

package terraform_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

var built = sync.OnceValues(func() (string, error) {
	program := synth.Root("bin", "drydock")
	return program, exec.Command("go", "build", "-o", program, synth.Root("cmd", "drydock")).Run()
})

// folder is a root module that a test may edit.
type folder struct {
	t   testing.TB
	dir string
	env []string
}

func empty(t testing.TB) *folder {
	t.Helper()
	return &folder{t: t, dir: t.TempDir()}
}

func platform(t testing.TB) *folder {
	t.Helper()
	f := empty(t)
	synth.Must(t, os.CopyFS(f.dir, os.DirFS("testdata/platform")))
	return f.write("terraform.tfvars", `name = "quay"`)
}

func (f *folder) write(name, text string) *folder {
	f.t.Helper()
	synth.Must(f.t, os.MkdirAll(filepath.Dir(filepath.Join(f.dir, name)), 0o755))
	synth.Must(f.t, os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o644))
	return f
}

func (f *folder) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(filepath.Join(f.dir, name))
	synth.Must(f.t, err)
	return string(content)
}

func (f *folder) replace(name, old, replacement string) *folder {
	f.t.Helper()
	if !strings.Contains(f.read(name), old) {
		f.t.Fatalf("%s does not hold %q", name, old)
	}
	return f.write(name, strings.Replace(f.read(name), old, replacement, 1))
}

// lineOf returns the line on which a text first stands.
func (f *folder) lineOf(name, text string) int {
	f.t.Helper()
	before, _, _ := strings.Cut(f.read(name), text)
	return strings.Count(before, "\n") + 1
}

func toolbox(t testing.TB) *tools.Toolbox {
	t.Helper()
	box, err := tools.Ensure(t.Context(), tools.Deploy)
	synth.Must(t, err)
	return box
}

// run returns what a program prints, and its exit status.
func (f *folder) run(program string, args ...string) (stdout, stderr string, status int) {
	f.t.Helper()
	box := toolbox(f.t)
	if program == "drydock" {
		var err error
		program, err = built()
		synth.Must(f.t, err)
	}
	var out, errs bytes.Buffer
	cmd := exec.CommandContext(f.t.Context(), box.Path(program), args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = f.dir, append(box.Env(), f.env...), &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		f.t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func (f *folder) mustRun(program string, args ...string) string {
	f.t.Helper()
	stdout, stderr, status := f.run(program, args...)
	if status != 0 {
		f.t.Fatalf("%s %s ended with %d:\n%s%s", program, args, status, stdout, stderr)
	}
	return stdout
}

func (f *folder) check(args ...string) (report preflight.Report) {
	f.t.Helper()
	stdout, stderr, status := f.run("drydock", append([]string{"check", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		f.t.Fatalf("no report: %s%s", stdout, stderr)
	}
	if failed := report.Err() != nil; failed != (status == 1) {
		f.t.Errorf("the exit status is %d with the errors: %v", status, report.Err())
	}
	return report
}

// named lists the findings that are not waived, as "rule at path".
func named(report preflight.Report) []string {
	var found []string
	for _, finding := range slices.Concat(report.Of(preflight.Error), report.Of(preflight.Warning)) {
		found = append(found, finding.Rule+" at "+finding.Path)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func expect(t *testing.T, report preflight.Report, want ...string) {
	t.Helper()
	if got := named(report); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q\n%v", got, want, report.Findings)
	}
}
