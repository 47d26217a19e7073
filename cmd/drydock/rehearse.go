package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/tools"
)

func rehearseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rehearse",
		Short: "Deploy, check and destroy the platform against local services, with no AWS account",
		Args:  cobra.NoArgs,
	}
	var options rehearsal.Options
	path := configFlag(cmd)
	cmd.Flags().BoolVar(&options.Keep, "keep", false, "leave the platform up until Ctrl-C, for aws and kubectl")
	cmd.Flags().StringVar(&options.ChartsDir, "charts", "", "take repository charts from `DIR`/<chart>")
	cmd.Flags().BoolVar(&options.FetchCharts, "fetch-charts", false, "pull repository charts from their repositories")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		platform, err := app.Load(*path, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if info, err := os.Stat(options.ChartsDir); options.ChartsDir != "" && (err != nil || !info.IsDir()) {
			return fmt.Errorf("--charts %s is not a folder; give one that holds a folder for each chart", options.ChartsDir)
		}
		sets := []tools.Set{tools.Deploy, tools.Rehearse}
		if platform.RunsNomad() {
			sets = append(sets, tools.Nomad)
		}
		if options.Tools, err = ensureTools(cmd.Context(), sets...); err != nil {
			return err
		}
		if err := exportOwnBinary(); err != nil {
			return err
		}
		options.Out = cmd.OutOrStdout()
		return rehearsal.Run(cmd.Context(), platform, options)
	}
	return cmd
}
