// Command drydock checks, rehearses, deploys and destroys the platform that drydock.yaml describes.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/rehearsal/foreign"
	"github.com/drydock/drydock/internal/synth/app"
)

const (
	failedStatus = 1
	usageStatus  = 2
	// lackingStatus says that the code could not be judged, and not that it is wrong.
	lackingStatus = 3
	// unsettledStatus says that nothing has failed, and the platform is not yet as its configuration says.
	unsettledStatus = 4
	// interruptedStatus is what a shell reports for a command ended by Ctrl-C.
	interruptedStatus = 130
)

// errTold fails a command that has printed why already.
var errTold = errors.New("failed")

// exitStatus ends a command that has said all that there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	app.Close()
	stop()
	os.Exit(status)
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	// cobra checks names, flags and arguments first, so an error before this point is one of usage.
	understood := false
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		understood = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	status, chosen := errors.AsType[exitStatus](err)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "drydock: interrupted")
		return interruptedStatus
	case chosen:
		return int(status)
	case !understood:
		fmt.Fprintf(stderr, "%v\nSee `%s --help`.\n", err, cmd.CommandPath())
		return usageStatus
	case !errors.Is(err, errTold):
		fmt.Fprintln(stderr, err)
	}
	if problems, _ := errors.AsType[foreign.Problems](err); problems.OnlyGaps() {
		return lackingStatus
	}
	if _, unreviewed := errors.AsType[deploy.UnreviewedError](err); unreviewed {
		return unsettledStatus
	}
	return failedStatus
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "drydock",
		Short: "Build container platforms on AWS, and rehearse them without an account",
		Long: "Build container platforms on AWS from one YAML file, and rehearse them without an account.\n\n" +
			"Exit status: 0 for success, 1 if the work failed or a check found an error, 2 for a wrong\n" +
			"command line, 3 if your Terraform needs what a rehearsal lacks, 4 if `status` or `deploy --plan`\n" +
			"leaves more to deploy, 130 after Ctrl-C.",
		Example:       "  drydock init eks\n  drydock check\n  drydock rehearse\n  drydock deploy",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = id
		}
		root.AddCommand(commands...)
	}
	group("local", "With no AWS account:", initCommand(), checkCommand(), synthCommand(), graphCommand(), rehearseCommand(),
		costCommand(), policyCommand(), configCommand(), resourcesCommand(), schemaCommand(), fetchCommand(), toolsCommand(), versionCommand())
	group("aws", "With your credentials:", doctorCommand(), bootstrapCommand(), planCommand(), deployCommand(), statusCommand(), verifyCommand(),
		outputCommand(), kubeconfigCommand(), terraformCommand(), destroyCommand(), sweepCommand(), adoptCommand())
	hooks := hookCommand()
	hooks.AddCommand(guardHooks()...)
	root.AddCommand(hooks)
	return root
}
