// Package tools installs the pinned programs that Drydock runs, on first use.
package tools

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// exposedDir is the folder of a prefix that goes on PATH.
const exposedDir = "exposed"

// Toolbox is some installed sets.
type Toolbox struct {
	root string
	sets []Set
	// progress is told of each install.
	progress io.Writer
	// outer is the environment from before any program was pointed at the tools.
	outer []string
}

// Ensure installs those of the sets that are missing or stale, under .tools
// in the working directory or under DRYDOCK_TOOLS. It says so on standard error.
func Ensure(ctx context.Context, sets ...Set) (*Toolbox, error) {
	return ensureIn(ctx, chosenRoot(), os.Stderr, sets)
}

func chosenRoot() string { return cmp.Or(os.Getenv("DRYDOCK_TOOLS"), ".tools") }

// Installed reports whether Ensure would find a set ready. It writes nothing.
func Installed(set Set) bool {
	root, err := filepath.Abs(chosenRoot())
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	return err == nil && installation{set: set, recipe: recipes[set], prefix: filepath.Join(root, string(set))}.current()
}

func ensureIn(ctx context.Context, root string, progress io.Writer, sets []Set) (*Toolbox, error) {
	root, err := makeRoot(root)
	if err != nil {
		return nil, fmt.Errorf("cannot make the tools folder: %w; set DRYDOCK_TOOLS to a folder you can write to", err)
	}
	for _, set := range sets {
		job := installation{set: set, recipe: recipes[set], prefix: filepath.Join(root, string(set)), progress: progress}
		if err := job.ensure(ctx); err != nil {
			return nil, err
		}
	}
	return &Toolbox{root: root, sets: sets, progress: progress, outer: os.Environ()}, nil
}

// makeRoot returns the folder's one true path, so that reaching it through a link does not look like a move.
func makeRoot(root string) (string, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(root, 0o755); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(root)
}

// Path returns where a program of these sets is. Any other name comes back
// unchanged, for os/exec to find on the user's PATH.
func (t *Toolbox) Path(program string) string {
	for _, set := range t.sets {
		for _, known := range recipes[set].programs {
			if filepath.Base(known) == program {
				return filepath.Join(t.root, string(set), exposedDir, program)
			}
		}
	}
	return program
}

// searchPath returns the given PATH with these sets' programs first.
func (t *Toolbox) searchPath(path string) string {
	var dirs []string
	for _, set := range t.sets {
		dirs = append(dirs, filepath.Join(t.root, string(set), exposedDir))
	}
	return strings.Join(append(dirs, filepath.SplitList(path)...), string(filepath.ListSeparator))
}

// Root is the folder that holds the sets.
func (t *Toolbox) Root() string { return t.root }

// redirectsEngine finds the variables with which the engine would work on other files, or with other flags, than it is given.
func redirectsEngine(name string) bool {
	return name == "TF_DATA_DIR" || strings.HasPrefix(name, "TF_CLI_ARGS")
}

// Env returns this process's environment, prepared as by EnvFrom, but with the user's CLI configuration beside the mirror.
func (t *Toolbox) Env() []string {
	env := t.EnvFrom(os.Environ())
	if !slices.Contains(t.sets, Deploy) {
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
	var path string
	for _, entry := range base {
		if value, found := strings.CutPrefix(entry, "PATH="); found {
			path = value
		}
	}
	ours := []string{"PATH=" + t.searchPath(path), "CHECKPOINT_DISABLE=1", "DISABLE_VERSION_CHECK=true"}
	if slices.Contains(t.sets, Deploy) {
		ours = append(ours,
			"TF_CLI_CONFIG_FILE="+t.Mirror(Deploy),
			// A mirror needs no cache in the home folder, and cdktf would ask the registry for a lock.
			"CDKTF_DISABLE_PLUGIN_CACHE_ENV=true",
			"CDKTF_SKIP_PROVIDER_LOCK=true",
			"NODE_NO_WARNINGS=1", // cdktf is archived, and calls what Node 22 warns of
		)
	}
	return replaced(base, ours)
}
