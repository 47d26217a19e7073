package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/ops/sweep"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// interfacesHook only warns, since the security group may be free all the same.
func interfacesHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Interfaces](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	clients, _, err := awsclient.Connect(cmd.Context(), live.Login(input.Target))
	if err == nil {
		err = sweep.Interfaces(cmd.Context(), clients, input.SecurityGroupID, cmd.OutOrStdout())
	}
	if err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %v. An interface that remains keeps %s from being deleted.\n", err, input.SecurityGroupID)
	}
	return cmd.Context().Err()
}
