package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/mod/semver"

	"github.com/drydock/drydock/internal/ops/pipeline"
	"github.com/drydock/drydock/internal/synth/app"
)

func writeWorkflows(cmd *cobra.Command, kind, file, branch string) (*initReport, error) {
	if kind != "github" {
		return nil, fmt.Errorf("--ci %q is not a pipeline that Drydock knows; write github", kind)
	}
	platform, err := app.Load(file, cmd.ErrOrStderr())
	if err != nil {
		return nil, err
	}
	way, err := exec.CommandContext(cmd.Context(), "git", "-C", platform.Dir, "rev-parse", "--show-cdup").Output()
	if err != nil {
		return nil, fmt.Errorf("%s is in no git repository, at whose top the workflows belong; run `git init`", platform.Dir)
	}
	workflows := pipeline.Workflows{
		Platform: platform, Branch: branch, Version: version(),
		Root: filepath.Join(platform.Dir, strings.TrimSpace(string(way))), ConfigFile: filepath.Join(platform.Dir, filepath.Base(file)),
	}
	if !semver.IsValid(workflows.Version) || semver.Build(workflows.Version) != "" { // which no proxy has
		workflows.Version = "latest"
	}
	written, err := workflows.Write()
	if err != nil {
		return nil, err
	}
	return &initReport{written, fmt.Sprintf("Wrote %s.\n\nNext:\n  run `drydock bootstrap --github OWNER/NAME`, which makes their roles\n"+
		"  on GitHub, make the environment %s and give it required reviewers\n", strings.Join(written, " and "), platform.Name)}, nil
}
