package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/balancerwait"
	"github.com/drydock/drydock/internal/ops/sweep"
	"github.com/drydock/drydock/internal/synth/hook"
)

func hookCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "The steps that Terraform runs during a destroy", Hidden: true}
	cmd.AddCommand(
		&cobra.Command{Use: hook.SweepCommand, Short: "Sweep after the control plane", Args: cobra.NoArgs, RunE: sweepHook},
		&cobra.Command{Use: hook.WaitCommand, Short: "Wait for the load balancers of deleted objects", Args: cobra.NoArgs, RunE: waitHook},
		&cobra.Command{Use: hook.VolumesCommand, Short: "Wait for the volumes of deleted claims", Args: cobra.NoArgs, RunE: volumesHook},
		&cobra.Command{Use: hook.ExportsCommand, Short: "Wait until Lustre has written its changes to S3", Args: cobra.NoArgs, RunE: exportsHook},
		&cobra.Command{Use: hook.InterfacesCommand, Short: "Free a node group's security group", Args: cobra.NoArgs, RunE: interfacesHook},
		&cobra.Command{Use: hook.KarpenterCommand, Short: "Remove Karpenter's nodes", Args: cobra.NoArgs, RunE: karpenterHook},
		&cobra.Command{Use: hook.RefreshCommand, Short: "Wait until Nomad's servers are replaced", Args: cobra.NoArgs, RunE: refreshHook},
		tokenHook(),
	)
	return cmd
}

func sweepHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Sweep](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	sweeper, err := newSweeper(cmd.Context(), input, sweepPatience, cmd.OutOrStdout())
	if err != nil {
		return err
	}
	err = sweeper.Delete(cmd.Context())
	// The hook alone is being replaced, or the name was taken and our own cluster never came to be.
	if errors.Is(err, sweep.ErrClusterExists) || errors.Is(err, sweep.ErrNoVpc) {
		fmt.Fprintln(cmd.OutOrStdout(), "Not sweeping, as", err)
		return nil
	}
	return err
}

// waitHook never stops a destroy over the cluster's state: what it could not wait for is swept later.
func waitHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Wait](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), time.Duration(input.TimeoutSeconds)*time.Second)
	defer cancel()
	client, err := balancerwait.Connect(input)
	if err == nil {
		err = balancerwait.Wait(ctx, client, 2*time.Second, cmd.OutOrStdout())
	}
	if err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %v. Load balancers that remain are left to the sweep after the cluster.\n", err)
	}
	return cmd.Context().Err()
}

// volumesHook, like waitHook, only warns.
func volumesHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Volumes](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(cmd.Context(), time.Duration(input.TimeoutSeconds)*time.Second)
	defer cancel()
	api, err := balancerwait.ConnectForVolumes(input)
	if err == nil {
		err = balancerwait.WaitForVolumes(ctx, api, 2*time.Second, cmd.OutOrStdout())
	}
	if err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %v. Volumes that remain are billed; the sweep after the cluster lists them.\n", err)
	}
	return cmd.Context().Err()
}
