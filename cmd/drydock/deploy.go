package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/deploy"
	"github.com/drydock/drydock/internal/tools"
)

func deployCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deploy [STACK]",
		Short: "Deploy every stack to AWS in order, or one of them",
		Long: "Deploy every stack to AWS in order, or one of them. Nothing is touched if the configuration has dropped a\n" +
			"stack that still holds resources, would delete protected data, or skips a Kubernetes version.",
		Example: "  drydock deploy\n  drydock deploy nodes\n  drydock deploy --config prod.yaml --auto-approve",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := addDriverFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		driver, err := flags.driver(cmd)
		if err != nil {
			return err
		}
		stack := strings.Join(args, "")
		if err := fetchFor(cmd, driver.Platform, stack); err != nil {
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
		Long: "Destroy every stack in reverse order, or one of them. While any of them holds a protected\n" +
			"resource nothing is touched: set `protect: false`, deploy, then destroy.",
		Example: "  drydock destroy\n  drydock destroy addons",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := addDriverFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		// A rule must never keep a live platform from being taken down.
		if err := os.Setenv("DRYDOCK_PREFLIGHT", "warn"); err != nil {
			return err
		}
		driver, err := flags.driver(cmd)
		if err != nil {
			return err
		}
		stack := strings.Join(args, "")
		// An engine may plan before it destroys, but a chart that cannot be had must not stop the attempt.
		if err := fetchFor(cmd, driver.Platform, stack); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", err)
		}
		destroyed, err := driver.Destroy(cmd.Context(), stack)
		if err == nil && len(destroyed) == 0 {
			fmt.Fprintln(cmd.OutOrStdout(), "Nothing to destroy: the state is empty.")
		}
		return err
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

// driver synthesizes the platform into its own folder, and returns what deploys it from there.
func (f driverFlags) driver(cmd *cobra.Command) (*deploy.Driver, error) {
	platform, err := app.Load(*f.config, cmd.ErrOrStderr())
	if err != nil {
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
	driver := &deploy.Driver{
		Platform: platform, ConfigFile: *f.config, OutDir: app.OwnOutDir(platform), CDKTF: box.Path("cdktf"), Env: os.Environ(),
		AutoApprove: *f.autoApprove, Run: deploy.OnTerminal,
	}
	if driver.Engine, err = deploy.Engine(box); err != nil {
		return nil, err
	}
	defer app.Close() // or Node would complain of a later Ctrl-C
	driver.Stacks, err = app.Synth(platform, app.Places{OutDir: driver.OutDir})
	return driver, err
}

// exportOwnBinary tells the destroy hooks where drydock is, unless the user has.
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
