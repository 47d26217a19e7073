package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/synth/app"
)

// planReport is what --json prints.
type planReport struct {
	// Safe is set if the exit status is 0.
	Safe     bool           `json:"safe"`
	Error    string         `json:"error,omitempty"`
	Stacks   plan.Summary   `json:"stacks"`
	Findings guard.Findings `json:"findings"`
}

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what a deploy would create, change, replace and destroy, in one summary",
		Long: "Plan every stack and print one summary: each change under its place in the configuration, with its attributes and\n" +
			"what it does to running machines. A stack whose upstream is not deployed yet is shown as waiting. Nothing is changed.\n\n" +
			"The exit status is 1 if any data would be lost, protected or not, or if the deploy would be refused.",
		Example: "  drydock plan\n  drydock plan --json\n  drydock plan --config prod.yaml && drydock deploy --config prod.yaml --auto-approve",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "print the summary as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		summary, findings, err := planAll(cmd, file)
		if !*asJSON {
			fmt.Fprint(cmd.OutOrStdout(), summary)
			return err
		}
		report := planReport{Safe: err == nil, Stacks: append(plan.Summary{}, summary...), Findings: append(guard.Findings{}, findings...)}
		if err != nil {
			report.Error = err.Error()
		}
		encoder := json.NewEncoder(cmd.OutOrStdout())
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return errors.Join(err, encoder.Encode(report))
	}
	return cmd
}

func planAll(cmd *cobra.Command, file *string) (plan.Summary, guard.Findings, error) {
	platform, err := app.Load(*file, cmd.ErrOrStderr())
	if err != nil {
		return nil, nil, err
	}
	driver, err := driverFlags{config: file, autoApprove: new(true)}.driver(cmd, platform)
	if err != nil {
		return nil, nil, err
	}
	driver.Places.OutDir += ".plan" // a deploy may be applying its own folder
	if err := awaitFolder(cmd.Context(), driver.Places.OutDir); err != nil {
		return nil, nil, err
	}
	if err := synthFor(cmd, driver, ""); err != nil {
		return nil, nil, err
	}
	findings, err := driver.Check(cmd.Context(), "")
	if err != nil {
		return nil, nil, err
	}
	summary, err := driver.PreviewAll(cmd.Context(), func(stack string) { fmt.Fprintln(cmd.ErrOrStderr(), "==> plan", stack) })
	summary.Annotate(findings, platform.Resolve().Renamed)
	if refusal := findings.Err("a deploy would be refused"); refusal != nil {
		return summary, findings, errors.Join(err, summary.Blocked(), refusal)
	}
	lost := summary.Err()
	if lost == nil && len(findings) > 0 { // in a stack that could not be planned
		lost = fmt.Errorf("this plan loses what cannot be made again:\n  %s: %s", findings[0].Place, findings[0].Problem)
	}
	return summary, findings, errors.Join(err, lost)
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
