package tools

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/drydock/drydock/internal/sys/process"
)

// exposedDir is the folder of a prefix that goes on PATH.
const exposedDir = "exposed"

// installation puts one tool into its prefix. The stamp file beside the prefix
// is empty while the work goes on and filled last, so an interrupted install
// is recognised as ours and done again.
type installation struct {
	box    *Toolbox
	tool   tool
	source source
}

func (in installation) prefix() string    { return filepath.Join(in.box.root, in.tool.folder()) }
func (in installation) stampFile() string { return in.prefix() + ".pins" }
func (in installation) logFile() string   { return in.prefix() + ".log" }

func (in installation) path(names ...string) string {
	return filepath.Join(append([]string{in.prefix()}, names...)...)
}

// stamp describes a finished install. It names the prefix because conda
// writes that path into scripts, so a folder that has moved is stale.
func (in installation) stamp() string {
	return fmt.Sprintf("prefix %s\nplatform %s\nprograms %s\n", in.prefix(), in.box.platform, strings.Join(in.tool.programs, " "))
}

func (in installation) current() bool {
	stamp, err := os.ReadFile(in.stampFile())
	if err != nil || string(stamp) != in.stamp() {
		return false
	}
	for _, program := range in.tool.programs {
		if _, err := os.Stat(in.path(exposedDir, program)); err != nil {
			return false
		}
	}
	return in.tool.provider == "" || in.providerBinary() != ""
}

// installAll does one job after another, while no other drydock does any.
func (t *Toolbox) installAll(ctx context.Context, jobs []installation) error {
	if len(jobs) == 0 {
		return nil
	}
	lock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	defer os.RemoveAll(filepath.Join(t.root, condaPackages))
	for _, job := range jobs {
		if job.current() {
			continue
		}
		fmt.Fprintf(t.progress, "Installing %s from %s, once, into %s\n", job.tool, job.source, t.root)
		if err := job.install(ctx); err != nil {
			return fmt.Errorf("cannot install %s: %w", job.tool, err)
		}
	}
	return nil
}

func (t *Toolbox) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(t.root, 0o755); err != nil {
		return nil, fmt.Errorf("cannot make the tools folder: %w; set DRYDOCK_TOOLS to a folder you can write to", err)
	}
	lock := flock.New(filepath.Join(t.root, "install.lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(t.progress, "Waiting for another drydock to install its tools")
		_, err = lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w; set DRYDOCK_TOOLS to a folder you can write to", lock.Path(), err)
	}
	return lock, nil
}

func (in installation) install(ctx context.Context) error {
	if err := in.claimPrefix(); err != nil {
		return err
	}
	if err := in.source.install(ctx, in); err != nil {
		return err
	}
	finish := in.expose
	if in.tool.provider != "" {
		finish = in.fileForBothEngines
	}
	if err := finish(); err != nil {
		return err
	}
	return os.WriteFile(in.stampFile(), []byte(in.stamp()), 0o644)
}

// claimPrefix clears the prefix, unless it is a folder that we did not make.
func (in installation) claimPrefix() error {
	_, stampErr := os.Stat(in.stampFile())
	if _, err := os.Lstat(in.prefix()); err == nil && errors.Is(stampErr, fs.ErrNotExist) {
		return fmt.Errorf("%s exists and drydock did not make it; remove it, or set DRYDOCK_TOOLS to another folder", in.prefix())
	}
	return errors.Join(
		os.WriteFile(in.stampFile(), nil, 0o644),
		os.WriteFile(in.logFile(), nil, 0o644),
		os.RemoveAll(in.prefix()),
	)
}

func (in installation) run(ctx context.Context, cmd *exec.Cmd) error {
	log, err := os.OpenFile(in.logFile(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Stdout, cmd.Stderr = log, log
	if err = process.Run(ctx, cmd); err == nil || ctx.Err() != nil {
		return err
	}
	return fmt.Errorf("%s failed (%w):\n%s\nthe whole log is %s; mend the cause and run this again",
		filepath.Base(cmd.Path), err, in.logTail(), in.logFile())
}

func (in installation) logTail() string {
	text, _ := os.ReadFile(in.logFile()) // only an aid to a failure that is reported anyway
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-10):], "\n  ")
}

func (in installation) expose() error {
	if err := os.MkdirAll(in.path(exposedDir), 0o755); err != nil {
		return err
	}
	for _, program := range in.tool.programs {
		if _, err := os.Stat(in.path("bin", program)); err != nil {
			return fmt.Errorf("%s did not bring %s; see %s", in.source, program, in.logFile())
		}
		if err := os.Symlink(filepath.Join("..", "bin", program), in.path(exposedDir, program)); err != nil {
			return err
		}
	}
	return nil
}
