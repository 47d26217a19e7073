package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/drydock/drydock/internal/sys/process"
)

// download has the engine install one provider as the user's CLI configuration says, in a folder that holds none of their code. It is kept with the tools.
func (t *Toolbox) download(ctx context.Context, need Need, allowed version.Constraints, search ProviderSearch) (Supply, error) {
	wanted := allowed.String()
	if choose([]string{need.Locked}, allowed, "") != "" {
		wanted = need.Locked
	}
	downloads := filepath.Join(t.root, "downloads")
	if supply, found := t.downloadedIn(downloads, "done-*", need, allowed); found {
		return supply, nil
	}
	if err := os.MkdirAll(downloads, 0o755); err != nil {
		return Supply{}, err
	}
	dir, err := os.MkdirTemp(downloads, "")
	if err != nil {
		return Supply{}, err
	}
	defer os.RemoveAll(dir) // unless it has been finished, and renamed
	cmd, err := t.initCommand(search.Engine, dir, need.Source, wanted)
	if err != nil {
		return Supply{}, err
	}
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	finished := "done-" + filepath.Base(dir)
	if err = process.Run(ctx, cmd); err == nil {
		err = os.Rename(dir, filepath.Join(downloads, finished))
	}
	supply, found := t.downloadedIn(downloads, finished, need, allowed)
	if err != nil || !found {
		return Supply{}, fmt.Errorf("cannot get provider %s %s: Drydock has no such build, and %s did not download one:\n%s\n"+
			"Check the version constraints, or run `%[3]s init -backend=false` in %[5]s where the registry can be reached",
			need.Source, wanted, filepath.Base(search.Engine), bytes.TrimSpace(complaints.Bytes()), search.CodeDir)
	}
	return supply, nil
}

// initCommand prepares a folder in which an engine installs one provider, and returns the command that does so.
func (t *Toolbox) initCommand(engine, dir, source, constraints string) (*exec.Cmd, error) {
	code := fmt.Appendf(nil, "terraform {\n  required_providers {\n    %s = { source = %q, version = %q }\n  }\n}\n", path.Base(source), source, constraints)
	cmd := exec.Command(engine, "init", "-backend=false", "-input=false", "-no-color")
	cmd.Dir, cmd.Env = dir, t.UserEnv()
	return cmd, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "main.tf"), code, 0o600))
}

// downloadedIn looks in those of the downloads whose folders match a pattern.
func (t *Toolbox) downloadedIn(downloads, pattern string, need Need, allowed version.Constraints) (Supply, bool) {
	binaries := map[string]string{}
	dirs, _ := fs.Glob(os.DirFS(downloads), pattern) // the pattern is well formed
	for _, dir := range dirs {
		maps.Copy(binaries, t.binariesIn(filepath.Join(downloads, dir, ".terraform", "providers"), need.Source))
	}
	chosen := choose(slices.Collect(maps.Keys(binaries)), allowed, need.Locked)
	return Supply{need, Downloaded, chosen, binaries[chosen], chosen}, chosen != ""
}
