package main

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/sys/tools"
)

func toolsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "tools",
		Short: "Install and run the pinned tools",
		Long: "The tools come in sets: deploy, rehearse, nomad and traefik, and for Drydock's own tests lint, scan and compat.\n" +
			"Each command installs what it needs on first use, into your cache folder or into DRYDOCK_TOOLS, unless\n" +
			"PATH has a version that will do. So you need these commands only to install ahead, or to run a tool yourself.",
		Example: "  drydock tools install deploy\n  drydock tools run deploy -- cdktf deploy '*'",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(&cobra.Command{
		Use:   "install [SET...]",
		Short: "Install the named sets, or all of them",
		RunE:  installTools,
	}, &cobra.Command{
		Use:   "run SET[,SET] -- COMMAND [ARG...]",
		Short: "Run a command with the sets on PATH, the provider mirror in use and telemetry off",
		RunE:  runWithTools,
	})
	return cmd
}

func installTools(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		args = tools.Names()
	}
	sets, err := tools.ParseSets(args)
	if err != nil {
		return err
	}
	_, err = tools.Ensure(cmd.Context(), sets...)
	return err
}

func runWithTools(cmd *cobra.Command, args []string) error {
	if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
		return errors.New("give the sets, then --, then a command, as in: drydock tools run deploy -- terraform version")
	}
	sets, err := tools.ParseSets(strings.Split(args[0], ","))
	if err != nil {
		return err
	}
	box, err := tools.Ensure(cmd.Context(), sets...)
	if err != nil {
		return err
	}
	program, err := exec.LookPath(box.Path(args[1]))
	if err != nil {
		return fmt.Errorf("%s is neither among the %s tools nor on PATH; check its name and the set", args[1], args[0])
	}
	// The command takes this process's place, so signals and the exit status are its own.
	err = syscall.Exec(program, append([]string{program}, args[2:]...), box.Env())
	return fmt.Errorf("cannot run %s: %w", program, err)
}
