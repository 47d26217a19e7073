package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/analysis/sarif"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/preflight"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Name the mistakes that would fail on AWS, in seconds and with no account",
		Long: "Check the configuration, then the wiring between the resources that it gives. With DIR, check the\n" +
			"output folder of any cdktf app instead; the configuration, if there is one, gives only the waivers.",
		Example: "  drydock check\n  drydock check cdktf.out --sarif > preflight.sarif",
		Args:    cobra.MaximumNArgs(1),
	}
	path := configFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the report as JSON")
	asSARIF := cmd.Flags().Bool("sarif", false, "print the report as SARIF 2.1.0")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var report preflight.Report
		err := withOutput(cmd, *path, args, func(dir string, waivers []preflight.Waiver) (err error) {
			report, err = preflight.Check(dir, waivers...)
			return err
		})
		if err != nil {
			return err
		}
		switch out := cmd.OutOrStdout(); {
		case *asJSON:
			encoder := json.NewEncoder(out)
			encoder.SetIndent("", "  ")
			err = encoder.Encode(report)
		case *asSARIF:
			err = sarif.Write(out, report, append(args, "cdktf.out")[0], version())
		default:
			printReport(out, report)
		}
		if err == nil && report.Err() != nil {
			return errTold
		}
		return err
	}
	return cmd
}

// withOutput hands over the folder that args names, or else a passing synthesis of the configuration.
func withOutput(cmd *cobra.Command, path string, args []string, use func(dir string, waivers []preflight.Waiver) error) error {
	if _, err := os.Stat(path); len(args) > 0 && !cmd.Flags().Changed("config") && errors.Is(err, fs.ErrNotExist) {
		return use(args[0], nil)
	}
	platform, err := app.Load(path, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	if len(args) > 0 {
		return use(args[0], platform.Waivers)
	}
	if err := ensureNode(cmd.Context()); err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "drydock-")
	if err != nil {
		return fmt.Errorf("cannot make a folder for the stacks: %w; set TMPDIR to one you can write to", err)
	}
	defer os.RemoveAll(dir)
	if _, err := app.SynthUnchecked(platform, app.Places{OutDir: dir}); err != nil {
		return err
	}
	return use(dir, platform.Waivers)
}

func printReport(out io.Writer, report preflight.Report) {
	for _, finding := range report.Findings {
		fmt.Fprintln(out, finding)
	}
	for _, waiver := range report.UnusedWaivers {
		fmt.Fprintln(out, app.UnusedWaiver(waiver))
	}
	failed, warned := len(report.Of(preflight.Error)), len(report.Of(preflight.Warning))
	fmt.Fprintf(out, "%d rules. Errors: %d. Warnings: %d. Waived: %d.\n", len(preflight.Rules()), failed, warned, len(report.Findings)-failed-warned)
}
