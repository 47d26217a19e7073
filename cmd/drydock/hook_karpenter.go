package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/dynamic"

	"github.com/drydock/drydock/internal/ops/balancerwait"
	"github.com/drydock/drydock/internal/ops/karpenternodes"
	"github.com/drydock/drydock/internal/synth/hook"
)

// karpenterHook only warns: a node that will not drain must not keep the platform from being destroyed.
func karpenterHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Karpenter](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	if err := removeKarpenterNodes(cmd.Context(), input, cmd.OutOrStdout()); err != nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "warning: %v. Instances that remain are billed until the sweep after the cluster ends them.\n", err)
	}
	return cmd.Context().Err()
}

func removeKarpenterNodes(ctx context.Context, input hook.Karpenter, out io.Writer) error {
	config, err := balancerwait.RestConfig(hook.Wait(input))
	if err != nil {
		return err
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(input.TimeoutSeconds)*time.Second)
	defer cancel()
	return karpenternodes.Remove(ctx, client, 2*time.Second, out)
}
