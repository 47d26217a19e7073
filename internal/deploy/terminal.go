package deploy

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/term"
)

// OnTerminal is the Runner for a real platform. The command writes to the terminal, and is interrupted, never killed.
func OnTerminal(ctx context.Context, step Step, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	fmt.Printf("==> %s %s\n", step.Verb, step.Stack)
	began := time.Now()
	if os.Getenv("NO_COLOR") != "" || !term.IsTerminal(int(os.Stdout.Fd())) {
		cmd.Args = slices.Insert(cmd.Args, 2, "-no-color")
	}
	// In a group of its own, Ctrl-C reaches it only through us. A second interrupt would end it before it has saved its state.
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = os.Stdout, os.Stderr, &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start the engine: %w; remove the tools folder to install it again", err)
	}
	defer context.AfterFunc(ctx, func() {
		fmt.Println("Waiting for the engine to stop and save its state")
		_ = cmd.Process.Signal(os.Interrupt) // fails only if it has ended
	})()
	err := cmd.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		return fmt.Errorf("the %s of stack %s failed (%w); the cause is shown above", step.Verb, step.Stack, err)
	}
	fmt.Printf("==> %s %s took %s\n", step.Verb, step.Stack, time.Since(began).Round(time.Second))
	return nil
}

// AskOnTerminal is the Approver for a person.
func AskOnTerminal(ctx context.Context, step Step) error {
	fmt.Printf("Type yes to %s stack %s: ", step.Verb, step.Stack)
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of the input is a no
		typed <- strings.TrimSpace(line)
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-typed:
		if !strings.EqualFold(answer, "yes") {
			return fmt.Errorf("the plan of stack %s was not approved, so the %s stops here; run it again to go on", step.Stack, step.Verb)
		}
		return nil
	}
}
