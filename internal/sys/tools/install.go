package tools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// installation puts one set into its prefix. The stamp file beside the prefix
// is empty while the work goes on and filled last, so an interrupted install
// is recognised as ours and done again.
type installation struct {
	set      Set
	recipe   recipe
	prefix   string
	progress io.Writer
}

func (in installation) stampFile() string { return in.prefix + ".pins" }
func (in installation) logFile() string   { return in.prefix + ".log" }

func (in installation) current() bool {
	stamp, err := os.ReadFile(in.stampFile())
	if err != nil || string(stamp) != in.recipe.stamp(in.prefix) {
		return false
	}
	for _, program := range in.recipe.programs {
		if _, err := os.Stat(filepath.Join(in.prefix, exposedDir, filepath.Base(program))); err != nil {
			return false
		}
	}
	return true
}

func (in installation) ensure(ctx context.Context) error {
	if in.current() {
		return nil
	}
	lock := flock.New(in.prefix + ".lock")
	locked, err := lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintf(in.progress, "Waiting for another drydock to install the %s tools\n", in.set)
		_, err = lock.TryLockContext(ctx, 200*time.Millisecond)
	}
	if err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	if in.current() {
		return nil
	}
	if err := in.install(ctx); err != nil {
		return fmt.Errorf("cannot install the %s tools: %w", in.set, err)
	}
	return nil
}

func (in installation) install(ctx context.Context) error {
	conda, err := FindConda()
	if err != nil {
		return err
	}
	if err := in.claimPrefix(); err != nil {
		return err
	}
	fmt.Fprintf(in.progress, "Installing the %s tools into %s (once; this can take minutes)\n", in.set, in.prefix)
	create := []string{"create", "--yes", "--prefix", in.prefix, "--override-channels", "--channel", "conda-forge"}
	if in.recipe.alone {
		create = append(create, "--no-deps")
	}
	if err := in.run(ctx, conda, slices.Concat(create, in.recipe.conda)); err != nil {
		return err
	}
	if len(in.recipe.npm) > 0 {
		install := []string{"install", "--no-audit", "--no-fund", "--prefix", filepath.Join(in.prefix, "npm")}
		if err := in.run(ctx, filepath.Join(in.prefix, "bin", "npm"), slices.Concat(install, in.recipe.npm)); err != nil {
			return err
		}
	}
	return in.finish()
}

func (in installation) finish() error {
	if in.recipe.mirror {
		if err := writeMirror(in.prefix); err != nil {
			return err
		}
	}
	if err := in.expose(); err != nil {
		return err
	}
	return os.WriteFile(in.stampFile(), []byte(in.recipe.stamp(in.prefix)), 0o644)
}

// FindConda returns the program that installs the tools.
func FindConda() (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("they come from conda-forge, and none of micromamba, mamba and conda is on PATH; " +
		"install one (micromamba is a single file) and run this again")
}

// claimPrefix clears the prefix, unless it is a folder that we did not make.
func (in installation) claimPrefix() error {
	_, stampErr := os.Stat(in.stampFile())
	if _, err := os.Lstat(in.prefix); err == nil && errors.Is(stampErr, fs.ErrNotExist) {
		return fmt.Errorf("%s exists and drydock did not make it; remove it, or set DRYDOCK_TOOLS to another folder", in.prefix)
	}
	return errors.Join(
		os.WriteFile(in.stampFile(), nil, 0o644),
		os.WriteFile(in.logFile(), nil, 0o644),
		os.RemoveAll(in.prefix),
	)
}

func (in installation) run(ctx context.Context, program string, args []string) error {
	log, err := os.OpenFile(in.logFile(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	// npm must run on the prefix's Node, for which it picks native modules.
	cmd.Env = append(os.Environ(), "PATH="+filepath.Join(in.prefix, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	if err := cmd.Run(); err != nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("%s failed (%w):\n%s\nthe whole log is %s; mend the cause and run this again",
			filepath.Base(program), err, in.logTail(), in.logFile())
	}
	return nil
}

func (in installation) logTail() string {
	text, _ := os.ReadFile(in.logFile()) // only an aid to a failure that is reported anyway
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return "  " + strings.Join(lines[max(0, len(lines)-10):], "\n  ")
}

func (in installation) expose() error {
	dir := filepath.Join(in.prefix, exposedDir)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, program := range in.recipe.programs {
		if _, err := os.Stat(filepath.Join(in.prefix, program)); err != nil {
			return fmt.Errorf("the packages did not bring %s; see %s", program, in.logFile())
		}
		if err := os.Symlink(filepath.Join("..", program), filepath.Join(dir, filepath.Base(program))); err != nil {
			return err
		}
	}
	for program, module := range in.recipe.pythonMains {
		launcher := "#!/bin/sh\nexec \"$(dirname \"$0\")/../bin/python\" -I -c 'from " + module + " import main; main()' \"$@\"\n"
		if err := os.WriteFile(filepath.Join(dir, program), []byte(launcher), 0o755); err != nil {
			return err
		}
	}
	return nil
}
