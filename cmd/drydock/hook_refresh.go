package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/ops/refreshwait"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// refreshPatience allows for five servers, each of which may take twenty minutes to join.
const refreshPatience = 3 * time.Hour

func refreshHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Refresh](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), refreshPatience)
	defer cancel()
	clients, _, err := awsclient.Connect(ctx, live.Login(input.Target))
	if err != nil {
		return err
	}
	return refreshwait.Wait(ctx, clients.AutoScaling, input.Group, 15*time.Second, cmd.OutOrStdout())
}
