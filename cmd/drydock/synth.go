package main

import (
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/tools"
)

func synthCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "synth",
		Short: "Write the stacks' Terraform JSON to cdktf.out, or to CDKTF_OUTDIR",
		Args:  cobra.NoArgs,
	}
	path := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := exec.LookPath("node"); err != nil {
			if _, err := ensureTools(cmd.Context(), tools.Deploy); err != nil {
				return err
			}
		}
		if err := os.Setenv("DRYDOCK_CONFIG", *path); err != nil {
			return err
		}
		return app.Run(cmd.ErrOrStderr())
	}
	return cmd
}
