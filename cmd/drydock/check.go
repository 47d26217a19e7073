package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	_ "github.com/drydock/drydock/internal/analysis/manifests/helmrender" // so that preflight renders charts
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
		report, err := findMistakes(cmd, *path, args)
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
			printReport(out, cmd.ErrOrStderr(), report)
		}
		if err == nil && report.Err() != nil {
			return errTold
		}
		return err
	}
	return cmd
}

// findMistakes returns the findings of the options, and then, unless those stop it, preflight's.
func findMistakes(cmd *cobra.Command, path string, args []string) (report preflight.Report, err error) {
	if needsNoConfig(cmd, path, args) {
		return preflight.Check(args[0])
	}
	platform, faults := config.Load(path)
	switch {
	case platform == nil:
	case len(args) > 0:
		report, err = preflight.Check(args[0], platform.Waivers...)
	default:
		err = withSynthesis(cmd, platform, func(dir string) (err error) {
			report, err = app.Preflight(dir, platform)
			return err
		})
	}
	report.Findings = append(app.Findings(faults), report.Findings...)
	return report, err
}

func needsNoConfig(cmd *cobra.Command, path string, args []string) bool {
	_, err := os.Stat(path)
	return len(args) > 0 && !cmd.Flags().Changed("config") && errors.Is(err, fs.ErrNotExist)
}

// withSynthesis hands over a passing synthesis, which preflight has not judged.
func withSynthesis(cmd *cobra.Command, platform *config.Platform, use func(dir string) error) error {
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
	return use(dir)
}

// printReport writes the findings of options where every command writes them, on standard error.
func printReport(out, stderr io.Writer, report preflight.Report) {
	stopped := false
	for _, f := range report.Findings {
		if f.Rule == preflight.OptionRule {
			stopped = stopped || f.Severity == preflight.Error
			fmt.Fprintln(stderr, f)
		} else {
			fmt.Fprintln(out, f)
		}
	}
	for _, waiver := range report.UnusedWaivers {
		fmt.Fprintln(out, app.UnusedWaiver(waiver))
	}
	if failed, warned := len(report.Of(preflight.Error)), len(report.Of(preflight.Warning)); !stopped {
		fmt.Fprintf(out, "%d rules. Errors: %d. Warnings: %d. Waived: %d.\n", len(preflight.Rules()), failed, warned, len(report.Findings)-failed-warned)
	}
}
