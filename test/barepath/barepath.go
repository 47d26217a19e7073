// Package barepath makes the PATH of a machine that lacks some programs.
package barepath

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Tools are the programs that Drydock would use in place of installing its own.
var Tools = []string{"node", "npm", "npx", "terraform", "tofu", "aws", "etcd", "kube-apiserver", "kubectl", "helm"}

// Without returns one folder that has a link to every program on PATH but those.
func Without(t testing.TB, programs ...string) string {
	t.Helper()
	bare, seen := t.TempDir(), map[string]bool{}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH may name a folder that is not there
		for _, entry := range entries {
			if name := entry.Name(); !seen[name] && !slices.Contains(programs, name) {
				seen[name] = true
				if err := os.Symlink(filepath.Join(dir, name), filepath.Join(bare, name)); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
	return bare
}
