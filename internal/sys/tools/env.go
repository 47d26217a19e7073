package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// searchPath returns the given PATH with the installed programs first.
func (t *Toolbox) searchPath(path string) string {
	return strings.Join(slices.Concat(t.exposed, filepath.SplitList(path)), string(filepath.ListSeparator))
}

// PathIn returns an environment's PATH.
func PathIn(env []string) (path string) {
	for _, entry := range env {
		if value, found := strings.CutPrefix(entry, "PATH="); found {
			path = value
		}
	}
	return path
}

// FirstOnPath returns a copy of an environment whose PATH begins with dir.
func FirstOnPath(env []string, dir string) []string {
	env = slices.Clone(env)
	for i, entry := range env {
		if path, found := strings.CutPrefix(entry, "PATH="); found {
			env[i] = "PATH=" + dir + string(filepath.ListSeparator) + path
		}
	}
	return env
}

// redirectsEngine finds the variables with which the engine would work on other files, or with other flags, than it is given.
func redirectsEngine(name string) bool {
	return name == "TF_DATA_DIR" || strings.HasPrefix(name, "TF_CLI_ARGS")
}

// Env returns this process's environment, prepared as by EnvFrom, but with the user's CLI configuration beside the mirror.
func (t *Toolbox) Env() []string {
	env := t.EnvFrom(os.Environ())
	if len(t.mirrors) == 0 {
		return env
	}
	merged, err := t.mergeUserConfig()
	if err != nil {
		fmt.Fprintf(t.progress, "warning: your Terraform CLI configuration is not used, and only Drydock's providers can be installed, until you mend this: %v\n", err)
	}
	return replaced(env, merged)
}

// replaced returns an environment with some variables in the place of those that have their names.
func replaced(env, variables []string) []string {
	return append(slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return redirectsEngine(name) || slices.ContainsFunc(variables, func(variable string) bool { return strings.HasPrefix(variable, name+"=") })
	}), variables...)
}

var forDownloads = regexp.MustCompile(`^TF_(TOKEN|REGISTRY|PLUGIN_CACHE)_`)

// UserEnv returns the user's own environment, with their CLI configuration, for an engine that only downloads.
func (t *Toolbox) UserEnv() []string {
	return append(slices.DeleteFunc(slices.Clone(t.outer), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		if name == "TF_CLI_CONFIG_FILE" {
			return strings.HasPrefix(value, t.root+string(filepath.Separator))
		}
		return strings.HasPrefix(name, "TF_") && !forDownloads.MatchString(name)
	}), "CHECKPOINT_DISABLE=1")
}

// EnvFrom returns base with the tools first on PATH, the engines held to
// the provider mirror, and telemetry off.
func (t *Toolbox) EnvFrom(base []string) []string {
	ours := []string{"PATH=" + t.searchPath(PathIn(base)), rootVariable + "=" + t.root, "CHECKPOINT_DISABLE=1", "DISABLE_VERSION_CHECK=true"}
	if len(t.mirrors) > 0 {
		ours = append(ours,
			"TF_CLI_CONFIG_FILE="+t.Mirror(),
			// A mirror needs no cache in the home folder, and cdktf would ask the registry for a lock.
			"CDKTF_DISABLE_PLUGIN_CACHE_ENV=true",
			"CDKTF_SKIP_PROVIDER_LOCK=true",
			"NODE_NO_WARNINGS=1", // cdktf is archived, and calls what Node 22 warns of
		)
	}
	return replaced(base, ours)
}
