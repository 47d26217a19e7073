package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/tools"
)

func rehearseCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rehearse",
		Short: "Deploy, check and destroy the platform against local services, with no AWS account",
		Example: "  drydock rehearse\n  drydock rehearse --config examples/04-hyperpod.yaml --keep\n" +
			"  drydock rehearse --from deployed.yaml --json",
		Args: cobra.NoArgs,
	}
	var options rehearsal.Options
	path := configFlag(cmd)
	cmd.Flags().BoolVar(&options.Keep, "keep", false, "leave the platform up until Ctrl-C, for aws and kubectl")
	cmd.Flags().StringVar(&options.ChartsDir, "charts", "", "take repository charts from `DIR`/<chart>")
	cmd.Flags().BoolVar(&options.FetchCharts, "fetch-charts", false, "pull repository charts from their repositories")
	from := cmd.Flags().String("from", "", "deploy the configuration in `FILE` first, and report what the change to this one does")
	asJSON := cmd.Flags().Bool("json", false, "print the report as JSON, and the progress on standard error")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		platform, err := app.Load(*path, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		if *from != "" {
			if options.From, err = app.Load(*from, cmd.ErrOrStderr()); err != nil {
				return err
			}
		}
		if info, err := os.Stat(options.ChartsDir); options.ChartsDir != "" && (err != nil || !info.IsDir()) {
			return fmt.Errorf("--charts %s is not a folder; give one that holds a folder for each chart", options.ChartsDir)
		}
		sets := []tools.Set{tools.Deploy, tools.Rehearse}
		if platform.Resolve().RunsNomad || options.From != nil && options.From.Resolve().RunsNomad {
			sets = append(sets, tools.Nomad)
		}
		if options.Tools, err = ensureTools(cmd.Context(), sets...); err != nil {
			return err
		}
		if err := exportOwnBinary(); err != nil {
			return err
		}
		if options.Out = cmd.OutOrStdout(); *asJSON {
			options.Out, options.JSON = cmd.ErrOrStderr(), cmd.OutOrStdout()
		}
		return rehearsal.Run(cmd.Context(), platform, options)
	}
	return cmd
}
