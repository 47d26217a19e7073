package main

import (
	"context"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/tools"
)

func synthCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "synth",
		Short:   "Write the stacks' Terraform JSON to cdktf.out, or to CDKTF_OUTDIR",
		Example: "  drydock synth\n  DRYDOCK_PREFLIGHT=warn drydock synth --config staging.yaml",
		Args:    cobra.NoArgs,
	}
	path := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := exportOwnBinary(); err != nil {
			return err
		}
		return app.SynthForCLI(*path, cmd.ErrOrStderr(), func() error { return ensureNode(cmd.Context()) })
	}
	return cmd
}

// ensureNode installs the tools only if the user has no Node.js, which is all that synthesis needs.
func ensureNode(ctx context.Context) error {
	if _, err := exec.LookPath("node"); err == nil {
		return nil
	}
	_, err := ensureTools(ctx, tools.Deploy)
	return err
}
