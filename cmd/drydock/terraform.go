package main

import (
	"errors"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/ops/unsaved"
	"github.com/drydock/drydock/internal/synth/app"
)

func terraformCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "terraform STACK -- ARGS...",
		Short: "Run Terraform or OpenTofu in a stack's folder, synthesized and initialised",
		Long: "Synthesize the stacks, initialise one, and run the engine there with your arguments. The exit status is the engine's.\n" +
			"Paths in the arguments start from the stack's folder.",
		Example: "  drydock terraform nodes -- state list\n  drydock terraform cluster -- force-unlock ID",
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return errors.New("name one stack, then write --, and then the engine's arguments")
			}
			return nil
		},
	}
	file := configFlag(cmd)
	asJSON := cmd.Flags().Bool("json", false, "pass -json to the engine's command")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, args := args[0], args[1:]
		p, err := openDeployed(cmd, *file)
		if err != nil {
			return err
		}
		driver, err := driverFlags{config: file, autoApprove: new(true)}.driver(cmd, p.Config)
		if err != nil {
			return err
		}
		if err := app.Claim(driver.Places.OutDir); err != nil {
			return err
		}
		if err := synthFor(cmd, driver, name); err != nil {
			return err
		}
		stacks, err := deploy.Choose(driver.Stacks, name)
		if err != nil {
			return err
		}
		if err := driver.Engine.Prepare(cmd.Context(), stacks[0].Dir); err != nil {
			return err
		}
		// A lock that must be forced is all that a killed `cdktf deploy` leaves, and the next deploy must know of it.
		if lock, _ := p.Lock(cmd.Context(), name); lock != nil && args[0] == "force-unlock" { // the engine names a damaged one
			if _, err := unsaved.Note(cmd.Context(), p, name, lock.Created); err != nil {
				return err
			}
		}
		if *asJSON {
			args = withJSON(args)
		}
		return runAttached(cmd, driver, stacks[0].Dir, args)
	}
	return cmd
}

// withJSON puts the flag after the words that name the engine's command.
func withJSON(args []string) []string {
	words := 1
	if len(args) > 1 && slices.Contains([]string{"state", "providers", "metadata"}, args[0]) && !strings.HasPrefix(args[1], "-") {
		words = 2
	}
	return slices.Insert(args, words, "-json")
}

// runAttached leaves Ctrl-C to the engine, which has the terminal.
func runAttached(cmd *cobra.Command, driver *deploy.Driver, dir string, args []string) error {
	engine := exec.Command(driver.Engine.Program, args...)
	engine.Dir, engine.Env = dir, driver.Engine.Env
	engine.Stdin, engine.Stdout, engine.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	err := engine.Run()
	if exit, ended := errors.AsType[*exec.ExitError](err); ended && exit.Exited() {
		return exitStatus(exit.ExitCode())
	}
	return err
}
