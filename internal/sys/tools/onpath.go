package tools

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"github.com/hashicorp/go-version"
)

// versionRule says which versions of a program on PATH will do.
type versionRule struct {
	// args make the program print its version before any other number with a dot.
	args    []string
	allowed string
	// only, if set, is the one of the tool's programs that is needed.
	only string
	// usersHome is set for a program that never runs with a rehearsal's HOME.
	usersHome bool
}

const probeLimit = 20 * time.Second

var printedVersion = regexp.MustCompile(`\d+(\.\d+)+`)

// findOnPath returns the user's own programs by name, or nil unless every one of them will do.
func (t tool) findOnPath(ctx context.Context, p platform) map[string]string {
	if t.onPath == nil || !t.existsOn(p) {
		return nil
	}
	found := map[string]string{}
	for _, program := range t.programs {
		if t.onPath.only != "" && program != t.onPath.only {
			continue
		}
		file, err := exec.LookPath(program)
		if err != nil || !filepath.IsAbs(file) || !t.onPath.admits(ctx, file) {
			return nil
		}
		found[program] = file
	}
	return found
}

func (r versionRule) admits(ctx context.Context, program string) bool {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, r.args...)
	cmd.WaitDelay = time.Second
	if !r.usersHome {
		// A version manager's shim that needs the user's home or folder would fail in a rehearsal, so it must fail here.
		cmd.Dir, cmd.Env = "/", []string{"PATH=" + os.Getenv("PATH"), "HOME=" + os.DevNull, "CHECKPOINT_DISABLE=1"}
	}
	printed, err := cmd.Output()
	if err != nil {
		return false
	}
	found, err := version.NewVersion(printedVersion.FindString(string(printed)))
	return err == nil && version.MustConstraints(version.NewConstraint(r.allowed)).Check(found)
}
