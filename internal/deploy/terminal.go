package deploy

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"golang.org/x/term"
)

// OnTerminal is the Runner for a real platform. The command has the terminal, and is interrupted, never killed.
func OnTerminal(ctx context.Context, step Step, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	fmt.Printf("==> %s %s\n", step.Verb, step.Stack)
	began := time.Now()
	if os.Getenv("NO_COLOR") != "" || !term.IsTerminal(int(os.Stdout.Fd())) {
		cmd.Args = append(cmd.Args, "--no-color") // the cdktf CLI heeds neither by itself
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start cdktf: %w; remove the tools folder to install it again", err)
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(os.Interrupt) })()
	err := cmd.Wait()
	if ctx.Err() != nil {
		fmt.Println("Waiting for the engine to stop and save its state")
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("the %s of stack %s failed (%w); mend the cause shown above and run it again", step.Verb, step.Stack, err)
	}
	fmt.Printf("==> %s %s took %s\n", step.Verb, step.Stack, time.Since(began).Round(time.Second))
	return nil
}
