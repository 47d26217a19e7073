package main

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/tools"
)

// configFlag adds --config to a command, and returns where its value will be.
func configFlag(cmd *cobra.Command) *string {
	return cmd.Flags().String("config", app.ConfigPath(), "the configuration `FILE`; DRYDOCK_CONFIG sets the default")
}

// ensureTools installs the sets, and puts them on this process's PATH, where synthesis looks for Node.
func ensureTools(ctx context.Context, sets ...tools.Set) (*tools.Toolbox, error) {
	box, err := tools.Ensure(ctx, sets...)
	if err != nil {
		return nil, err
	}
	return box, os.Setenv("PATH", box.SearchPath(os.Getenv("PATH")))
}
