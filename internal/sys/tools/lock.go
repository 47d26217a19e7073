package tools

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// providerFolder finds the folder of a pinned provider in a path. Stacks of format version 1 have links into deploy.
var providerFolder = regexp.MustCompile(`/(provider-[^/]+|deploy)/` + pluginsDir + `/`)

// ForgetOldPins removes a stack's lock file if it holds a provider from the tools folder that is gone, or is pinned no
// longer. The cdktf CLI would not ask the engine for another. A lock of any other source stays.
func ForgetOldPins(stackDir string) error {
	versions, _ := fs.Glob(os.DirFS(stackDir), ".terraform/providers/*/*/*/*") // which fails only for a malformed pattern
	for _, version := range versions {
		builds, _ := os.ReadDir(filepath.Join(stackDir, version)) // what is unreadable is the engine's to report
		for _, build := range builds {
			target, _ := os.Readlink(filepath.Join(stackDir, version, build.Name())) // a copy has none
			if isOldPin(target) {
				return errors.Join(os.RemoveAll(filepath.Join(stackDir, ".terraform.lock.hcl")), os.RemoveAll(filepath.Join(stackDir, ".terraform", "providers")))
			}
		}
	}
	return nil
}

func isOldPin(target string) bool {
	match := providerFolder.FindStringSubmatch(target)
	return match != nil && (firstExisting(target) == "" || !slices.ContainsFunc(providers, func(t tool) bool { return t.folder() == match[1] }))
}
