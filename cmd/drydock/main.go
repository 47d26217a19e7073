// Command drydock deploys, destroys and rehearses the platform that drydock.yaml describes.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/app"
)

// interruptedStatus is what a shell reports for a command ended by Ctrl-C.
const interruptedStatus = 130

func main() { os.Exit(run()) }

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	defer app.Close()

	err := rootCommand().ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "drydock: interrupted")
		return interruptedStatus
	default:
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "drydock",
		Short:         "Build container platforms on AWS, and rehearse them without an account",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(
		synthCommand(), rehearseCommand(), planCommand(), deployCommand(), destroyCommand(),
		sweepCommand(), hookCommand(), adoptCommand(), fetchCommand(), toolsCommand(),
	)
	return root
}
