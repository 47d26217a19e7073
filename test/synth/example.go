package synth

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Examples lists the names of the files in examples/, less their extension.
func Examples(t testing.TB) []string {
	t.Helper()
	files, err := filepath.Glob(Root("examples", "*.yaml"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for i, file := range files {
		files[i] = filepath.Base(file[:len(file)-len(".yaml")])
	}
	return files
}

// ExampleText returns the text of one of Examples.
func ExampleText(t testing.TB, name string) string {
	t.Helper()
	yaml, err := os.ReadFile(Root("examples", name+".yaml"))
	Must(t, err)
	return string(yaml)
}

// examples holds what this process has synthesized, by name. Tests get only copies.
var (
	examples    = map[string]Output{}
	exampleDirs []string
)

// Example returns the output of one of Examples, which is synthesized once. The test may edit it: it is a copy.
func Example(t testing.TB, name string) Output {
	t.Helper()
	shared, done := examples[name]
	if !done {
		dir, err := os.MkdirTemp("", "example")
		Must(t, err)
		exampleDirs = append(exampleDirs, dir)
		shared = synthesize(t, projectIn(t, dir, ExampleText(t, name)))
		examples[name] = shared
	}
	// The whole project is copied, since stacks refer to its charts by relative paths.
	project := t.TempDir()
	Must(t, os.CopyFS(project, os.DirFS(filepath.Dir(shared.Dir))))
	own := Output{t: t, Dir: filepath.Join(project, filepath.Base(shared.Dir)), Stacks: slices.Clone(shared.Stacks)}
	for i, stack := range own.Stacks {
		own.Stacks[i].Dir, own.Stacks[i].DependsOn = filepath.Join(own.Dir, "stacks", stack.Name), slices.Clone(stack.DependsOn)
	}
	return own
}

func removeExamples() {
	for _, dir := range exampleDirs {
		_ = os.RemoveAll(dir) // a temporary folder that stays harms no test
	}
}
