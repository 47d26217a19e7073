package main

import (
	"context"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/lustreexports"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// exportsPatience allows for a million small files, which take FSx over an hour.
const exportsPatience = 3 * time.Hour

// exportsHook stops the destroy if it cannot tell that all is exported: nothing later could make up for it.
func exportsHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Exports](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), exportsPatience)
	defer cancel()
	clients, _, err := awsclient.Connect(ctx, awsclient.Login{
		Region: input.Region, Account: input.Account,
		Profile: input.Profile, Role: input.Role, ExternalID: input.ExternalID, SessionName: input.SessionName,
	})
	if err != nil {
		return err
	}
	return lustreexports.Wait(ctx, clients, input.FileSystemID, input.AssociationID, 10*time.Second, cmd.OutOrStdout())
}
