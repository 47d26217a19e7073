package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

func planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan",
		Short: "Show what a deploy would create, change, replace and destroy, in one summary",
		Long: "Plan every stack and print one summary, with the attribute that forces each replacement. A stack whose\n" +
			"upstream is not deployed yet is shown as waiting. Nothing is changed.\n\n" +
			"The exit status is 1 if a cluster, file system, bucket or key would be lost, if EKS would refuse the\n" +
			"change, or if the configuration has dropped a stack that still holds resources.",
		Example: "  drydock plan\n  drydock plan --config prod.yaml && drydock deploy --config prod.yaml --auto-approve",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		driver, err := driverFlags{config: file, autoApprove: new(true)}.driver(cmd)
		if err != nil {
			return err
		}
		if err := driver.CheckForgotten(cmd.Context()); err != nil {
			return err
		}
		if err := fetchFor(cmd, driver.Platform, ""); err != nil {
			return err
		}
		summary, err := driver.PreviewAll(cmd.Context(), func(stack string) { fmt.Fprintln(cmd.ErrOrStderr(), "==> plan", stack) })
		fmt.Fprint(cmd.OutOrStdout(), summary)
		return errors.Join(err, summary.Err())
	}
	return cmd
}
