package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// configFlag adds --config to a command, and returns where its value will be.
func configFlag(cmd *cobra.Command) *string {
	path := cmd.Flags().String("config", app.ConfigPath(), "the configuration `FILE`; DRYDOCK_CONFIG sets the default")
	_ = cmd.MarkFlagFilename("config", "yaml", "yml", "json") // fails only for a flag that does not exist
	return path
}

// ensureTools installs the sets, and takes on their environment, in which synthesis starts Node.
func ensureTools(ctx context.Context, sets ...tools.Set) (*tools.Toolbox, error) {
	box, err := tools.Ensure(ctx, sets...)
	if err != nil {
		return nil, err
	}
	env := box.Env()
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); !slices.Contains(env, entry) {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return box, err
}

// openDeployed reads the configuration, and signs in.
func openDeployed(cmd *cobra.Command, file string) (*deployed.Platform, error) {
	platform, err := app.Load(file, cmd.ErrOrStderr())
	if err != nil {
		return nil, err
	}
	return signIn(cmd, platform, file)
}

func signIn(cmd *cobra.Command, platform *config.Platform, file string) (*deployed.Platform, error) {
	p, err := deployed.Open(cmd.Context(), platform)
	if err == nil && file != "drydock.yaml" {
		p.ConfigFlag = file
	}
	return p, err
}

// modelOf synthesizes a platform only to read the result.
func modelOf(cmd *cobra.Command, platform *config.Platform) (model *tfmodel.Model, err error) {
	err = withSynthesis(cmd, platform, func(dir string) error {
		model, err = tfmodel.Load(dir)
		return err
	})
	return model, err
}
