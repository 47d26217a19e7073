package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/analysis/cost"
	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/ops/unsaved"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

// planReport is what --json prints.
type planReport struct {
	// Safe is set if the exit status is 0.
	Safe     bool             `json:"safe"`
	Error    string           `json:"error,omitempty"`
	Stacks   plan.Summary     `json:"stacks"`
	Findings guard.Findings   `json:"findings"`
	Cost     *cost.Difference `json:"cost,omitempty"`

	platform string
	warnings strings.Builder
	// refusal is in Drydock's own words, and so can be published.
	refusal error
}

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what a deploy would create, change, replace and destroy, in one summary",
		Long: "Plan every stack and print one summary: each change under its place in the configuration, with its attributes and\n" +
			"what it does to running machines. A stack whose upstream is not deployed yet is shown as waiting. Nothing is changed.\n\n" +
			"The exit status is 1 if any data would be lost, protected or not, or if the deploy would be refused.",
		Example: "  drydock plan\n  drydock plan --json\n  drydock plan --markdown --out plan.json && drydock deploy --plan plan.json",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	asJSON := jsonFlag(cmd)
	asMarkdown := cmd.Flags().Bool("markdown", false, "print the summary as a comment for a pull request, with nothing secret")
	out := cmd.Flags().String("out", "", "save the plan in `FILE`, for deploy --plan")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report := &planReport{Stacks: plan.Summary{}, Findings: guard.Findings{}, platform: *file}
		failure := report.fill(cmd, file, *out)
		err := errors.Join(failure, report.refusal)
		report.Safe, report.Error = err == nil, errorText(err)
		switch stdout := cmd.OutOrStdout(); {
		case *asJSON:
			return errors.Join(err, printJSON(stdout, report))
		case *asMarkdown:
			fmt.Fprint(stdout, report.comment(failure != nil))
		case report.Cost != nil:
			fmt.Fprintf(stdout, "%scost: %s\n", report.Stacks, strings.Join(report.Cost.Lines(), "\n  "))
		default:
			fmt.Fprint(stdout, report.Stacks)
		}
		return err
	}
	return cmd
}

func (r *planReport) comment(failed bool) plan.Comment {
	comment := plan.Comment{
		Platform: r.platform, Summary: r.Stacks, Findings: r.Findings, Refusal: errorText(r.refusal), Failed: failed,
		Warnings: strings.Split(r.warnings.String(), "\n"),
	}
	if r.Cost != nil {
		comment.Cost = r.Cost.Lines()
	}
	return comment
}

// fill returns a failure to plan. What it has against the configuration or the plan, it leaves in refusal.
func (r *planReport) fill(cmd *cobra.Command, file *string, out string) error {
	ctx, warnings := cmd.Context(), io.MultiWriter(cmd.ErrOrStderr(), &r.warnings)
	var platform *config.Platform
	if platform, r.refusal = app.Load(*file, warnings); platform == nil {
		return nil
	}
	r.platform = platform.Name + " in " + platform.Region
	driver, err := planDriver(cmd, file, platform, warnings)
	if _, isMistake := errors.AsType[app.MistakeError](err); isMistake {
		r.refusal = err
		return nil
	} else if err != nil {
		return err
	}
	p, err := signIn(cmd, platform, *file)
	if err != nil {
		return err
	}
	if err := r.readState(ctx, p, driver.Places.OutDir); err != nil || r.refusal != nil {
		return err
	}
	saved, err := driver.Snapshot(ctx)
	if err != nil {
		return err
	}
	if err := r.planStacks(cmd, driver); err != nil || out == "" || r.Stacks.Blocked() != nil || len(r.Findings.Refused()) > 0 {
		return err
	}
	return saved.Write(out, r.Stacks)
}

func (r *planReport) readState(ctx context.Context, p *deployed.Platform, outDir string) error {
	model, err := tfmodel.Load(outDir)
	if err != nil {
		return err
	}
	left, err := unsaved.Find(ctx, p, model)
	if err != nil {
		return err
	}
	r.refusal = left.Err(takeBackCommand(p))
	r.Cost, err = costDifference(ctx, p, model)
	return err
}

func (r *planReport) planStacks(cmd *cobra.Command, driver *deploy.Driver) error {
	findings, err := driver.Check(cmd.Context(), "")
	if err != nil {
		return err
	}
	summary, err := driver.PreviewAll(cmd.Context(), func(stack string) { fmt.Fprintln(cmd.ErrOrStderr(), "==> plan", stack) })
	summary.Annotate(findings, driver.Platform.Resolve().Renamed)
	r.Stacks, r.Findings, r.refusal = append(r.Stacks, summary...), append(r.Findings, findings...), summary.Err()
	if refusal := findings.Err("a deploy would be refused"); refusal != nil {
		r.refusal = errors.Join(summary.Blocked(), refusal)
	} else if r.refusal == nil && len(findings) > 0 { // in a stack that could not be planned
		r.refusal = fmt.Errorf("this plan loses what cannot be made again:\n  %s: %s", findings[0].Place, findings[0].Problem)
	}
	return err
}

// planDriver synthesizes into a folder for plans, since a deploy may be applying its own.
func planDriver(cmd *cobra.Command, file *string, platform *config.Platform, warnings io.Writer) (*deploy.Driver, error) {
	driver, err := driverFlags{config: file, autoApprove: new(true)}.driver(cmd, platform)
	if err != nil {
		return nil, err
	}
	driver.Places.OutDir, driver.Places.Warnings = driver.Places.OutDir+".plan", warnings
	if err := awaitFolder(cmd.Context(), driver.Places.OutDir); err != nil {
		return nil, err
	}
	return driver, synthFor(cmd, driver, "")
}

// awaitFolder claims an output folder once the plan before this one has ended.
func awaitFolder(ctx context.Context, outDir string) error {
	for {
		if err := app.Claim(outDir); !errors.Is(err, app.ErrInUse) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}
