package main

import (
	"context"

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

// ensureNode installs Node.js only if the user has none that will do. It is all that synthesis needs.
func ensureNode(ctx context.Context) error {
	_, err := ensureTools(ctx, tools.Node)
	return err
}
