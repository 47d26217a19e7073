package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// A Launcher runs a command to its end, and decides what becomes of it when the context ends.
type Launcher func(context.Context, *exec.Cmd) error

// Detached is the Launcher for a real platform. The engine is interrupted once and never killed, and outlives this program.
func Detached(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// In a session of its own, Ctrl-C reaches it only through us. A second interrupt would end it before it has saved its state.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("cannot start the engine: %w; remove the tools folder to install it again", err)
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(os.Interrupt) })() // which fails only if it has ended
	return cmd.Wait()
}

// Observer is called a few times a second, with the events since the last call.
type Observer func(*Progress, []Event)

// Follow runs a Command and reports its events. They pass through a file in its folder,
// since a pipe would end the engine at its next line if this program were killed.
func Follow(ctx context.Context, cmd *exec.Cmd, launch Launcher, observe Observer) (*Progress, error) {
	name := filepath.Join(cmd.Dir, "engine.log")
	_ = os.Remove(name) // an earlier engine may still write to it, and a missing one is as good
	output, createErr := os.OpenFile(name, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	input, openErr := os.Open(name)
	if err := errors.Join(createErr, openErr); err != nil {
		return nil, fmt.Errorf("cannot write to the output folder: %w; check the permissions and the room there", err)
	}
	defer output.Close()
	defer input.Close()
	cmd.Stdout, cmd.Stderr = output, output
	ended := make(chan error)
	go func() { ended <- launch(ctx, cmd) }()

	var (
		progress Progress
		unread   bytes.Buffer
	)
	look := func() {
		_, _ = io.Copy(&unread, input) // what cannot be read now is read at the next look
		var events []Event
		for line := range bytes.Lines(unread.Next(bytes.LastIndexByte(unread.Bytes(), '\n') + 1)) {
			events = append(events, parseEvent(line))
			progress.take(events[len(events)-1])
		}
		observe(&progress, events)
	}
	for ticks := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ticks:
			look()
		case err := <-ended:
			if look(); ctx.Err() != nil {
				return &progress, context.Cause(ctx)
			} else if err != nil {
				return &progress, progress.failure(err)
			}
			return &progress, nil
		}
	}
}
