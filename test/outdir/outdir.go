// Package outdir writes a cdktf output folder by hand, for tests that read one and need no Node.
package outdir

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Stack is a stack's JSON, and the stacks that the manifest puts before it.
type Stack struct {
	JSON         string   `json:"-"`
	Dependencies []string `json:"dependencies"`
}

// Write returns a new folder with the stacks and their manifest.
func Write(t testing.TB, stacks map[string]Stack) string {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	for name, stack := range stacks {
		folder := filepath.Join(dir, "stacks", name)
		must(os.MkdirAll(folder, 0o755))
		must(os.WriteFile(filepath.Join(folder, "cdk.tf.json"), []byte(stack.JSON), 0o644))
	}
	manifest, err := json.Marshal(map[string]map[string]Stack{"stacks": stacks})
	must(err)
	must(os.WriteFile(filepath.Join(dir, "manifest.json"), manifest, 0o644))
	return dir
}
