package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/tools"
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
	os.Clearenv()
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); name != "" {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return box, err
}
