package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/drydock/drydock/internal/sys/process"
)

// download has the engine install one provider as the user's CLI configuration says, in a folder that holds none of their code.
func (t *Toolbox) download(ctx context.Context, need Need, allowed version.Constraints, search ProviderSearch) (Supply, error) {
	wanted := allowed.String()
	if choose([]string{need.Locked}, allowed, "") != "" {
		wanted = need.Locked
	}
	dir := filepath.Join(search.WorkDir, "downloads", need.Source)
	code := fmt.Appendf(nil, "terraform {\n  required_providers {\n    %s = { source = %q, version = %q }\n  }\n}\n", path.Base(need.Source), need.Source, wanted)
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "main.tf"), code, 0o600)); err != nil {
		return Supply{}, err
	}
	var complaints bytes.Buffer
	cmd := exec.Command(search.Engine, "init", "-backend=false", "-input=false", "-no-color")
	cmd.Dir, cmd.Env, cmd.Stderr = dir, t.UserEnv(), &complaints
	err := process.Run(ctx, cmd)
	found := binariesIn(filepath.Join(dir, ".terraform", "providers"), need.Source)
	chosen := choose(slices.Collect(maps.Keys(found)), allowed, need.Locked)
	if err != nil || chosen == "" {
		return Supply{}, fmt.Errorf("cannot get provider %s %s: Drydock has no such build, and %s did not download one:\n%s\n"+
			"Check the version constraints, or run `%[3]s init -backend=false` in %[5]s where the registry can be reached",
			need.Source, wanted, filepath.Base(search.Engine), bytes.TrimSpace(complaints.Bytes()), search.CodeDir)
	}
	return Supply{need, Downloaded, chosen, found[chosen], chosen}, nil
}
