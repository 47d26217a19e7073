package main

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/doctor"
	"github.com/drydock/drydock/internal/synth/app"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the tools, and whether your AWS account fits the configuration",
		Long: "Check the tools. With credentials, also read what only the account knows: identity, zones,\n" +
			"instance types on offer, quotas, key pairs, and the buckets of state and Lustre. It changes nothing.",
		Example: "  drydock doctor\n  AWS_PROFILE=staging drydock doctor --config staging.yaml",
		Args:    cobra.NoArgs,
	}
	path := configFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report := &doctor.Report{Out: cmd.OutOrStdout()}
		report.Machine(cmd.Context())
		if _, err := os.Stat(*path); errors.Is(err, fs.ErrNotExist) && !cmd.Flags().Changed("config") {
			report.Say(doctor.Unknown, "account", "there is no %s to check it against; `drydock init` writes one", *path)
		} else if err := examineAccount(cmd, report, *path); err != nil {
			return err
		}
		if report.Failures > 0 {
			return errTold
		}
		return nil
	}
	return cmd
}

func examineAccount(cmd *cobra.Command, report *doctor.Report, path string) error {
	platform, err := app.Load(path, cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	clients, err := connectTo(cmd, platform.Resolve().Target())
	if err == nil {
		report.Account(cmd.Context(), clients, platform)
	} else {
		report.Say(doctor.Unknown, "account", "%v", err)
	}
	return cmd.Context().Err()
}
