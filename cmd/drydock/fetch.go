package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/ops/fetch"
	"github.com/drydock/drydock/internal/synth/app"
)

func fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fetch",
		Short:   "Get HyperPod's dependency chart, which is published only in git",
		Example: "  drydock fetch",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		platform, err := app.Load(*file, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if err := fetchFor(cmd, platform, ""); err != nil {
			return err
		}
		if folder := fetch.Folder(platform, app.ChartsDir(platform)); folder != "" {
			fmt.Fprintln(cmd.OutOrStdout(), "The chart is in", folder)
		} else {
			fmt.Fprintln(cmd.OutOrStdout(), "This configuration has nothing to fetch.")
		}
		return nil
	}
	return cmd
}

// fetchFor gets what the named stack needs, or what any stack does if the name is empty.
func fetchFor(cmd *cobra.Command, platform *config.Platform, stack string) error {
	if stack != "" && stack != stackgraph.HyperPod {
		return nil
	}
	return fetch.Charts(cmd.Context(), platform, app.ChartsDir(platform), cmd.ErrOrStderr())
}
