package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/console"
	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/guard/live"
	"github.com/drydock/drydock/internal/ops/modulecheck"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/engine"
)

func deployCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy [STACK]",
		Short: "Deploy every stack to AWS in order, or one of them",
		Long: "Deploy every stack to AWS, each after those that it needs, or one of them. Nothing is touched if the deploy would delete protected\n" +
			"data, lock you out, fail half-way, or build again what exists.",
		Example: "  drydock deploy\n  drydock deploy nodes\n  drydock deploy --config prod.yaml --auto-approve",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := addDriverFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		platform, err := app.Load(*flags.config, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		driver, err := flags.driver(cmd, platform)
		if err != nil {
			return err
		}
		stack := strings.Join(args, "")
		if err := app.Claim(driver.Places.OutDir); err != nil {
			return err
		}
		if err := synthFor(cmd, driver, stack); err != nil {
			return err
		}
		return driver.Deploy(cmd.Context(), stack)
	}
	return cmd
}

func destroyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "destroy [STACK]",
		Short: "Destroy every stack in reverse order, or one of them",
		Long: "Destroy every stack in reverse order, or one of them. While any of them holds protected\n" +
			"data nothing is touched: set `protect: false`, deploy, then destroy. No mistake in the file stops it.",
		Example: "  drydock destroy\n  drydock destroy addons",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := addDriverFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		platform, valid, err := app.LoadForDestroy(*flags.config, cmd.ErrOrStderr())
		if err != nil {
			return err
		}
		driver, err := flags.driver(cmd, platform)
		if err != nil {
			return err
		}
		if err := app.Claim(driver.Places.OutDir); err != nil {
			return err
		}
		driver.Invalid = !valid
		destroyed, err := driver.Destroy(cmd.Context(), strings.Join(args, ""))
		switch {
		case err != nil:
			return err
		case len(destroyed) == 0:
			fmt.Fprintln(cmd.OutOrStdout(), "Nothing to destroy: the state is empty, and AWS shows nothing that Drydock made under this name.")
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "Destroy complete! These stacks are empty: %s.\n", strings.Join(destroyed, ", "))
		}
		return nil
	}
	return cmd
}

type driverFlags struct {
	config      *string
	autoApprove *bool
}

func addDriverFlags(cmd *cobra.Command) driverFlags {
	return driverFlags{
		config:      configFlag(cmd),
		autoApprove: cmd.Flags().Bool("auto-approve", false, "apply each stack's plan without asking"),
	}
}

// driver returns what applies the platform from a folder of its own.
func (f driverFlags) driver(cmd *cobra.Command, platform *config.Platform) (*deploy.Driver, error) {
	if err := guard.CheckWorkspace(os.Getenv("TF_WORKSPACE")); err != nil {
		return nil, err
	}
	if !*f.autoApprove && !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, errors.New("there is no terminal on which to approve the plans; pass --auto-approve")
	}
	box, err := ensureTools(cmd.Context(), tools.Deploy)
	if err != nil {
		return nil, err
	}
	if err := exportOwnBinary(); err != nil {
		return nil, err
	}
	syscall.Umask(0o077) // the engine would write state and plans for all to read
	program, err := deploy.FindEngine(box)
	if err != nil {
		return nil, err
	}
	screen := console.New(cmd.InOrStdin(), cmd.OutOrStdout())
	driver := &deploy.Driver{
		Platform: platform, Places: app.Places{OutDir: app.OwnOutDir(platform), ConfigFile: *f.config}, Synthesize: thenCloseNode,
		Engine: engine.Engine{Program: program, Env: os.Environ()}, Connect: live.Connect, Run: screen.Run, Out: screen,
	}
	if !*f.autoApprove {
		driver.Approve = screen.Ask
	}
	return driver, nil
}

func thenCloseNode(synthesize func() error) error {
	defer app.Close() // or Node would complain of a later Ctrl-C
	return synthesize()
}

// synthFor gives the driver its stacks, and gets the charts that the named one needs, or that any does.
func synthFor(cmd *cobra.Command, driver *deploy.Driver, stack string) error {
	err := thenCloseNode(func() (err error) {
		driver.Stacks, err = app.Synth(driver.Platform, driver.Places)
		return err
	})
	if err != nil {
		return err
	}
	if dir := os.Getenv(app.RehearsalVariable); dir != "" {
		return rehearsal.AdaptForShell(cmd.Context(), driver.Platform, driver.Stacks, dir)
	}
	options, err := evaluationTools(cmd.Context())
	if err == nil {
		err = modulecheck.Enforce(cmd.Context(), driver.Platform, driver.Places.OutDir, options, cmd.ErrOrStderr())
	}
	if err != nil {
		return err
	}
	return fetchFor(cmd, driver.Platform, stack)
}

// exportOwnBinary tells the hooks where drydock is, unless the user has.
func exportOwnBinary() error {
	if os.Getenv("DRYDOCK_BIN") != "" {
		return nil
	}
	own, err := os.Executable()
	if err != nil {
		return fmt.Errorf("cannot tell where this program is: %w; set DRYDOCK_BIN to its path", err)
	}
	return os.Setenv("DRYDOCK_BIN", own)
}
