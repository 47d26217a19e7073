package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/deployed"
	"github.com/drydock/drydock/internal/ops/status"
)

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Say of each stack whether it is deployed, locked, behind the configuration, or changed by hand",
		Long: "Say of each stack whether it is deployed, who has locked it, which changes are pending and what has been changed by hand.\n" +
			"Nothing is changed. The exit status is 0 if every stack is up to date, and 4 if any is not.",
		Example: "  drydock status\n  drydock status --json",
		Args:    cobra.NoArgs,
	}
	file := configFlag(cmd)
	reported(cmd, func([]string) (*statusReport, error) {
		p, err := openDeployed(cmd, *file)
		if err != nil {
			return nil, err
		}
		stacks, err := status.Read(cmd.Context(), p)
		if err != nil {
			return nil, err
		}
		if !stacks.Interrupted() {
			err = addPlans(cmd, file, p, stacks)
		}
		report := &statusReport{Settled: stacks.Settled(), Error: errorText(err), Stacks: stacks}
		if err == nil && !report.Settled {
			err = exitStatus(unsettledStatus)
		}
		return report, err
	})
	return cmd
}

func addPlans(cmd *cobra.Command, file *string, p *deployed.Platform, stacks status.Platform) error {
	driver, err := planDriver(cmd, file, p.Config, io.Discard)
	if err != nil {
		return err
	}
	summary, err := driver.PreviewAll(cmd.Context(), func(string) {})
	stacks.Add(summary)
	return err
}

type statusReport struct {
	Settled bool            `json:"settled"`
	Error   string          `json:"error,omitempty"`
	Stacks  status.Platform `json:"stacks"`
}

func (r statusReport) String() string { return r.Stacks.String() }
