package tools

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// builds holds, by source and newest first, the versions of providers that are taken from conda-forge.
// Those that the deploy set lacks are installed one by one, when some code asks for them.
var builds = map[string][]string{
	"hashicorp/aws":        {"6.46.0", "5.100.0"},
	"hashicorp/kubernetes": {"3.1.0", "2.38.0"},
	"hashicorp/helm":       {"3.1.2", "2.17.0"},
	"hashicorp/local":      {"2.9.0"},
	"hashicorp/tls":        {"4.3.0"},
	"hashicorp/time":       {"0.14.0"},
	"hashicorp/cloudinit":  {"2.4.0"},
	"hashicorp/null":       {"3.3.0"},
	"hashicorp/random":     {"3.9.0"},
	"hashicorp/http":       {"3.6.0"},
	"hashicorp/external":   {"2.4.0"},
	"hashicorp/archive":    {"2.8.0"},
	"alekc/kubectl":        {"2.1.3"},
}

// forks maps a provider that has no build to the fork that can stand in for it.
var forks = map[string]string{"gavinbunney/kubectl": "alekc/kubectl"}

// build returns the binary of a pinned build, which it installs if need be.
func (t *Toolbox) build(ctx context.Context, source, version string) (string, error) {
	name := path.Base(source)
	pin, set := "terraform-provider-"+name+"="+version, Deploy
	if !slices.Contains(t.sets, Deploy) || !slices.Contains(recipes[Deploy].conda, pin) {
		set = Set("provider-" + name + "-" + version)
		job := installation{set: set, recipe: recipe{conda: []string{pin}, alone: true}, prefix: filepath.Join(t.root, string(set)), progress: t.progress}
		if err := job.ensure(ctx); err != nil {
			return "", err
		}
	}
	prefix := filepath.Join(t.root, string(set))
	// conda-forge files every provider under hashicorp.
	found := binariesIn(filepath.Join(prefix, pluginsDir), "*/"+name)[version]
	if found == "" {
		return "", fmt.Errorf("%s does not hold the provider; remove %[1]s.pins and %[1]s, and run this again", prefix)
	}
	return found, nil
}

// binariesIn finds a provider's binaries, by version, in a folder that is laid out like .terraform/providers.
func binariesIn(dir, source string) map[string]string {
	binaries := map[string]string{}
	found, _ := fs.Glob(os.DirFS(dir), path.Join("*", source, "*", platform, "terraform-provider-*")) // a malformed source matches nothing
	for _, file := range found {
		if info, err := os.Stat(filepath.Join(dir, file)); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			binaries[strings.Split(file, "/")[3]] = filepath.Join(dir, file)
		}
	}
	return binaries
}
