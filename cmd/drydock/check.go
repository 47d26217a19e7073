package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/fault"
	_ "github.com/drydock/drydock/internal/analysis/manifests/helmrender" // so that preflight renders charts
	"github.com/drydock/drydock/internal/analysis/sarif"
	"github.com/drydock/drydock/internal/ops/modulecheck"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/evaluate"
	"github.com/drydock/drydock/preflight"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DIR... | PLAN]",
		Short: "Name the mistakes that would fail on AWS, in seconds and with no account",
		Long: "Check the configuration, then the wiring between the resources that it gives.\n\n" +
			"With DIR, check a Terraform or OpenTofu root module instead, or several in order, or the output folder\n" +
			"of any cdktf app. PLAN is what `terraform show -json` prints. The configuration, if there is one, then\n" +
			"gives only waivers.",
		Example: "  drydock check\n  drydock check infra/eks --var-file prod.tfvars\n  drydock check plan.json --sarif > preflight.sarif",
	}
	input := terraformInputFlags(cmd)
	path := configFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the report as JSON")
	asSARIF := cmd.Flags().Bool("sarif", false, "print the report as SARIF 2.1.0")
	cmd.MarkFlagsMutuallyExclusive("json", "sarif")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		report, err := findMistakes(cmd, *path, input, args)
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
			printReport(out, cmd.ErrOrStderr(), report, len(args) > 0)
		}
		if err == nil && report.Err() != nil {
			return errTold
		}
		return err
	}
	return cmd
}

// findMistakes returns the findings of the options, and then, unless those stop it, preflight's.
func findMistakes(cmd *cobra.Command, path string, input *terraformInput, args []string) (report preflight.Report, err error) {
	if needsNoConfig(cmd, path, args) {
		return checkTerraform(cmd, input, args, nil)
	}
	platform, faults := config.Load(path)
	switch {
	case platform == nil:
	case len(args) > 0:
		report, err = checkTerraform(cmd, input, args, platform.Waivers)
	default:
		err = withSynthesis(cmd, platform, func(dir string) (err error) {
			if report, err = app.Preflight(dir, platform); err != nil || len(platform.Modules) == 0 {
				return err
			}
			return checkModules(cmd, platform, dir, &report)
		})
		if ofOptions, named := errors.AsType[*fault.Error](err); named && ofOptions.Faults[0].File != "" {
			faults, err = append(faults, ofOptions.Faults...), nil
		}
	}
	report.Findings = append(app.Findings(faults), report.Findings...)
	return report, err
}

// checkModules adds the findings inside the platform's modules.
func checkModules(cmd *cobra.Command, platform *config.Platform, dir string, report *preflight.Report) error {
	options, err := evaluationTools(cmd.Context())
	if err != nil {
		return err
	}
	inside, err := modulecheck.Judge(cmd.Context(), platform, dir, options)
	report.Findings, report.Unevaluated = append(report.Findings, inside.Findings...), inside.Unevaluated
	report.UnusedWaivers = slices.DeleteFunc(report.UnusedWaivers, func(w preflight.Waiver) bool { return !slices.Contains(inside.UnusedWaivers, w) })
	return err
}

func checkTerraform(cmd *cobra.Command, input *terraformInput, args []string, waivers []preflight.Waiver) (report preflight.Report, _ error) {
	err := input.read(cmd, args, func(path string, result *evaluate.Result) (err error) {
		if result == nil {
			result = &evaluate.Result{}
		}
		for _, comment := range result.Waivers {
			waiver := waiverOf(comment)
			if err := waiver.Validate().Err(); err != nil {
				return fmt.Errorf("%s: %w\nA waiver reads: # drydock:waive RULE REASON", comment.Place, err)
			}
			waivers = append(waivers, waiver)
		}
		report, err = preflight.Check(path, waivers...)
		report.Unevaluated, report.UnusedWaivers = result.Gaps, stillUnused(report.UnusedWaivers, result.Waivers)
		return err
	})
	return report, err
}

func waiverOf(comment evaluate.Waiver) preflight.Waiver {
	return preflight.Waiver{Rule: comment.Rule, Path: comment.Path, Reason: comment.Reason}
}

// stillUnused leaves out the waivers of a comment that covers a finding in another instance of its module.
func stillUnused(unused []preflight.Waiver, comments []evaluate.Waiver) []preflight.Waiver {
	left := slices.Clone(unused)
	for _, used := range comments {
		for _, sibling := range comments {
			if sibling.Place == used.Place && !slices.Contains(unused, waiverOf(used)) {
				left = slices.DeleteFunc(left, func(w preflight.Waiver) bool { return w == waiverOf(sibling) })
			}
		}
	}
	return left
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
