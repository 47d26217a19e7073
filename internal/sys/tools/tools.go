// Package tools finds or installs the programs that Drydock runs, on first use.
package tools

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const rootVariable = "DRYDOCK_TOOLS"

// Toolbox is some tools that are ready to run.
type Toolbox struct {
	root     string
	platform platform
	// programs holds the file of each program, by name.
	programs map[string]string
	// exposed are the folders of the installed programs, and mirrors those of the installed providers.
	exposed, mirrors []string
	// progress is told of each install.
	progress io.Writer
	// outer is the environment from before any program was pointed at the tools.
	outer []string
}

// Ensure makes the sets ready. A tool that is neither installed nor on PATH in a version that will do is installed,
// under DRYDOCK_TOOLS or in the user's cache folder. Ensure says so on standard error.
func Ensure(ctx context.Context, sets ...Set) (*Toolbox, error) {
	box, err := open(thisPlatform, os.Stderr)
	if err != nil {
		return nil, err
	}
	return box, box.ensure(ctx, slices.Concat(sets...))
}

// Missing lists what Ensure would install, or says why it could not. It writes nothing.
func Missing(ctx context.Context, sets ...Set) (names []string, _ error) {
	box, err := open(thisPlatform, io.Discard)
	if err != nil {
		return nil, err
	}
	jobs, err := box.choose(ctx, slices.Concat(sets...))
	for _, job := range jobs {
		names = append(names, job.tool.name)
	}
	return names, err
}

func open(p platform, progress io.Writer) (*Toolbox, error) {
	usual := ".tools" // for a user with no home
	if cache, err := os.UserCacheDir(); err == nil {
		usual = filepath.Join(cache, "drydock")
	}
	root, err := filepath.Abs(cmp.Or(os.Getenv(rootVariable), usual))
	return &Toolbox{root: truePath(root), platform: p, programs: map[string]string{}, progress: progress, outer: os.Environ()}, err
}

// truePath resolves the links in as much of a path as exists, so that reaching the tools through a link does not look like a move.
func truePath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Join(truePath(filepath.Dir(path)), filepath.Base(path))
}

func (t *Toolbox) ensure(ctx context.Context, set Set) error {
	jobs, err := t.choose(ctx, set)
	if err != nil {
		return err
	}
	if err := t.installAll(ctx, jobs); err != nil {
		return err
	}
	return t.writeMirror()
}

// choose decides where each tool comes from, and returns those to install. It names every one that cannot be had before any is fetched.
func (t *Toolbox) choose(ctx context.Context, set Set) (jobs []installation, problems error) {
	taken := map[string]bool{}
	for _, wanted := range set {
		if taken[wanted.folder()] || wanted.onPath != nil && t.programs[wanted.programs[0]] != "" {
			continue
		}
		job := installation{box: t, tool: wanted}
		if !job.current() {
			if own := wanted.findOnPath(ctx, t.platform); own != nil {
				maps.Copy(t.programs, own)
				continue
			}
			var err error
			if job.source, err = wanted.sourceOn(t.platform); err == nil {
				jobs = append(jobs, job)
			}
			problems = errors.Join(problems, err)
		}
		taken[wanted.folder()] = true
		t.take(job)
	}
	return jobs, problems
}

// take adds a tool that is installed, or is about to be.
func (t *Toolbox) take(job installation) {
	if job.tool.provider != "" {
		t.mirrors = append(t.mirrors, job.path(pluginsDir))
		return
	}
	t.exposed = append(t.exposed, job.path(exposedDir))
	for _, program := range job.tool.programs {
		t.programs[program] = job.path(exposedDir, program)
	}
}

// Path returns where a program of these tools is. Any other name comes back
// unchanged, for os/exec to find on the user's PATH.
func (t *Toolbox) Path(program string) string { return cmp.Or(t.programs[program], program) }

// Root is the folder that holds the installed tools.
func (t *Toolbox) Root() string { return t.root }

// MotoPrefix is the conda prefix that holds moto and its libraries.
func (t *Toolbox) MotoPrefix() string { return installation{box: t, tool: moto}.prefix() }
