package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/fetch"
	"github.com/drydock/drydock/internal/synth/app"
)

func fetchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fetch",
		Short:   "Get what is published only in git: HyperPod's chart, and the Gateway API",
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
		sources := fetch.Sources(platform, app.ChartsDir(platform))
		for _, source := range sources {
			fmt.Fprintln(cmd.OutOrStdout(), "The chart is in", source.Folder)
		}
		if len(sources) == 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "This configuration has nothing to fetch.")
		}
		return nil
	}
	return cmd
}

// fetchFor gets what the named stack needs, or what any stack does if the name is empty.
func fetchFor(cmd *cobra.Command, platform *config.Platform, stack string) error {
	for _, source := range fetch.Sources(platform, app.ChartsDir(platform)) {
		if stack != "" && stack != source.Stack {
			continue
		}
		if err := source.Fetch(cmd.Context(), cmd.ErrOrStderr()); err != nil {
			return err
		}
	}
	return nil
}
