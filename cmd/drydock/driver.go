package main

import (
	"errors"
	"fmt"
	"os"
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
	box, err := ensureTools(cmd.Context(), tools.Apply())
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
	screen := console.New(cmd.InOrStdin(), progress(cmd))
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
