package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/ops/protection"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/sys/clientset"
	"github.com/drydock/drydock/internal/sys/kubeclient"
	"github.com/drydock/drydock/internal/terraform/engine"
)

func guardHooks() []*cobra.Command {
	return []*cobra.Command{
		{Use: hook.GuardCommand + " WORKSPACE DIR", Short: "Judge the plan of the stack in a folder", Args: cobra.ExactArgs(2), RunE: guardHook},
		{Use: hook.TeardownCommand + " [PATTERN...]", Short: "Synthesize for `cdktf destroy`", RunE: teardownHook},
		{Use: hook.KeepCommand, Short: "Make volumes and claims outlive a change", Args: cobra.NoArgs, RunE: keepHook},
		{Use: hook.UnprotectCommand, Short: "Lift AWS's protection from what is about to be deleted", Args: cobra.NoArgs, RunE: unprotectHook},
	}
}

func guardHook(cmd *cobra.Command, args []string) error {
	if err := guard.CheckWorkspace(args[0]); err != nil {
		return err
	}
	dir, err := filepath.EvalSymlinks(args[1]) // the stacks' relative paths start from the real folder
	if err != nil {
		return err
	}
	platform, err := guard.Open(cmd.Context(), filepath.Dir(filepath.Dir(dir)), live.Connect)
	if err != nil {
		return err
	}
	if rehearsal := os.Getenv(app.RehearsalVariable); rehearsal != "" {
		if err := platform.KeepStateInside(rehearsal); err != nil {
			return err
		}
	}
	preview := os.Getenv(hook.PreviewVariable) != ""
	platform.Plan = func(ctx context.Context, stack string) (*tfjson.Plan, error) {
		if preview || stack != filepath.Base(dir) {
			return nil, nil // each has a guard of its own
		}
		return deploy.PlanForGuard(ctx, engine.Engine{Program: app.CallingEngine(), Env: os.Environ()}, dir)
	}
	verdict, err := platform.Verdict(cmd.Context(), filepath.Base(dir))
	if err != nil {
		return err
	}
	if err := platform.HideState(filepath.Base(dir)); err != nil {
		return fmt.Errorf("cannot make the state private: %w", err)
	}
	if preview {
		verdict.Refusal = ""
	}
	return json.NewEncoder(cmd.OutOrStdout()).Encode(verdict)
}

func teardownHook(cmd *cobra.Command, patterns []string) error {
	if err := guard.CheckWorkspace(os.Getenv("TF_WORKSPACE")); err != nil {
		return err
	}
	platform, valid, err := app.LoadForDestroy(app.ConfigPath(), cmd.ErrOrStderr())
	if err != nil {
		return err
	}
	driver := &deploy.Driver{
		Platform: platform, Invalid: !valid, Places: app.Places{OutDir: filepath.Clean(app.CLIOutDir()), ConfigFile: app.ConfigPath()},
		Synthesize: func(synthesize func() error) error { return synthesize() }, Connect: live.Connect,
	}
	return driver.PrepareDestroy(cmd.Context(), patterns)
}

func connectTo(cmd *cobra.Command, target hook.Target) (*awsclient.Clients, error) {
	clients, _, err := awsclient.Connect(cmd.Context(), live.Login(target))
	return clients, err
}

func keepHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Keep](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	clients, err := connectTo(cmd, input.Target)
	if err != nil {
		return err
	}
	config, err := kubeclient.Config(cmd.Context(), clients.STS, kubeclient.Cluster{
		Name: input.Cluster, Endpoint: input.Endpoint, CertificateAuthority: input.CertificateAuthority, Proxy: input.Proxy,
	})
	if err != nil {
		return err
	}
	api, err := clientset.New(config)
	if err == nil {
		err = protection.KeepVolumes(cmd.Context(), api, input.Class, input.Releases, cmd.OutOrStdout())
	}
	if err != nil {
		return fmt.Errorf("cannot make the volumes outlive their claims, so no chart was changed: %w; mend that and deploy again", err)
	}
	return nil
}

func unprotectHook(cmd *cobra.Command, _ []string) error {
	input, err := hook.Read[hook.Unprotect](os.Getenv(hook.Variable))
	if err != nil {
		return err
	}
	clients, err := connectTo(cmd, input.Target)
	if err != nil {
		return err
	}
	if input.Bucket != "" {
		return protection.EmptyBucket(cmd.Context(), clients.S3, input.Bucket)
	}
	return protection.LiftFromCluster(cmd.Context(), clients.EKS, input.Cluster)
}
