// Package synth synthesizes platforms and constructs for tests, and reads the result.
package synth

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/synth/jsiinode"
)

// Main is the TestMain of a package that synthesizes. jsii takes no lock, so its tests must not run in parallel.
func Main(m *testing.M) {
	jsiinode.Start()
	code := m.Run()
	app.Close()
	removeExamples()
	os.Exit(code)
}

// ReleasedCommit wrote version 1 of the formats.
const ReleasedCommit = "3aa8ac6"

// Root returns a path in the repository.
func Root(elements ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", ".."}, elements...)...)
}

// Output is a cdktf output folder.
type Output struct {
	t   testing.TB
	Dir string
	// Stacks are in deploy order. They are set for a platform only.
	Stacks []app.Stack
}

// Project writes a drydock.yaml into a new folder, beside the examples' charts and jobs, and returns its path.
func Project(t testing.TB, yaml string) string {
	t.Helper()
	return projectIn(t, t.TempDir(), yaml)
}

func projectIn(t testing.TB, dir, yaml string) string {
	t.Helper()
	for _, folder := range []string{"charts", "jobs"} {
		Must(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(Root("examples", folder))))
	}
	file := filepath.Join(dir, "drydock.yaml")
	Must(t, os.WriteFile(file, []byte(yaml), 0o644))
	return file
}

// Platform synthesizes a configuration.
func Platform(t testing.TB, yaml string) Output {
	t.Helper()
	return synthesize(t, Project(t, yaml))
}

func synthesize(t testing.TB, file string) Output {
	t.Helper()
	platform, faults := config.Load(file)
	Must(t, faults.Err())
	stacks, err := app.Synth(platform, app.Places{})
	Must(t, err)
	return Output{t: t, Dir: filepath.Join(platform.Dir, "cdktf.out"), Stacks: stacks}
}

// Constructs synthesizes an app with one stack, "stack", that fill has filled.
func Constructs(t testing.TB, fill func(cdktf.TerraformStack) error) Output {
	t.Helper()
	dir := t.TempDir()
	cdkApp := cdktf.NewApp(&cdktf.AppConfig{Outdir: &dir, StackTraces: new(false)})
	stack := cdktf.NewTerraformStack(cdkApp, new("stack"))
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: new("stack.tfstate")})
	Must(t, fill(stack))
	cdkApp.Synth()
	return Output{t: t, Dir: dir}
}

// Must ends the test if there is an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
