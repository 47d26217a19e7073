package synth

import (
	"os"
	"path/filepath"
	"testing"
)

// Files are texts by their paths in a project.
type Files map[string]string

// Project is the function of that name, with the files beside the configuration.
func (f Files) Project(t testing.TB, yaml string) string {
	t.Helper()
	file := Project(t, yaml)
	f.Write(t, filepath.Dir(file))
	return file
}

// Platform synthesizes a configuration that has the files beside it.
func (f Files) Platform(t testing.TB, yaml string) Output {
	t.Helper()
	return synthesize(t, f.Project(t, yaml))
}

// Write puts the files in a folder.
func (f Files) Write(t testing.TB, dir string) {
	t.Helper()
	for name, text := range f {
		Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
}

// Environment synthesizes a copy of one file of the example of environments, such as prod.
func Environment(t testing.TB, name string) Output {
	t.Helper()
	dir := t.TempDir()
	Must(t, os.CopyFS(dir, os.DirFS(Root("examples", "10-environments"))))
	return synthesize(t, filepath.Join(dir, name+".yaml"))
}
