package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/unsaved"
	"github.com/drydock/drydock/internal/synth/app"
)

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
		warnOfKilledDeploys(cmd, platform, *flags.config)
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

// warnOfKilledDeploys never stops a destroy, which has its own words for a failure to sign in or to read the state.
func warnOfKilledDeploys(cmd *cobra.Command, platform *config.Platform, file string) {
	p, err := signIn(cmd, platform, file)
	if err != nil {
		return
	}
	for _, stack := range platform.Resolve().StackNames() {
		if began, _ := unsaved.Since(cmd.Context(), p, stack); !began.IsZero() {
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: a deploy of stack %s did not end, and a destroy leaves what that did not save. `%s` names it.\n",
				stack, p.Command("plan"))
		}
	}
}
