package main

import (
	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/rehearsal/foreign"
)

func tokenHook() *cobra.Command {
	return &cobra.Command{
		Use: foreign.TokenCommand, Short: "Answer for `aws eks get-token` in a rehearsal", DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			return foreign.WriteToken(cmd.Context(), args, cmd.OutOrStdout())
		},
	}
}
