package tools

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// ForgetOldPins removes a stack's lock file if it holds a provider that has left the mirror, which has one
// version of each. The cdktf CLI would not ask the engine for another. A lock of any other source stays.
func ForgetOldPins(stackDir string) error {
	versions, _ := fs.Glob(os.DirFS(stackDir), ".terraform/providers/*/*/*/*") // which fails only for a malformed pattern
	for _, version := range versions {
		platforms, _ := os.ReadDir(filepath.Join(stackDir, version)) // what is unreadable is the engine's to report
		for _, platform := range platforms {
			target, _ := os.Readlink(filepath.Join(stackDir, version, platform.Name())) // a copy has none
			if _, err := os.Stat(target); errors.Is(err, fs.ErrNotExist) && strings.Contains(target, "/"+string(Deploy)+"/"+pluginsDir+"/") {
				return errors.Join(os.RemoveAll(filepath.Join(stackDir, ".terraform.lock.hcl")), os.RemoveAll(filepath.Join(stackDir, ".terraform", "providers")))
			}
		}
	}
	return nil
}
