package rehearsal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/sys/process"
	"github.com/drydock/drydock/internal/terraform/engine"
)

const heartbeat = 20 * time.Second

// runStep is the deploy.Runner of a rehearsal.
func (r *Session) runStep(ctx context.Context, step deploy.Step, cmd *exec.Cmd) error {
	progress, log, err := r.follow(ctx, step, cmd, func(*engine.Progress) error { return nil })
	if err != nil && progress != nil {
		if _, indented := errors.AsType[*engine.Failure](err); !indented {
			err = fmt.Errorf("  %w", err)
		}
		return fmt.Errorf("the %s of stack %s failed:\n%w\nSee %s", step.Verb, step.Stack, err, log)
	}
	return err
}

// follow runs the engine: output goes to a log, whose name it returns, and only its gist is shown. Each second it
// looks whether the step can still succeed, and asks alsoLook. With no progress, an error is not the step's own.
func (r *run) follow(ctx context.Context, step deploy.Step, cmd *exec.Cmd, alsoLook func(*engine.Progress) error) (*engine.Progress, string, error) {
	log, err := r.Stage.OpenLog(fmt.Sprintf("%02d-%s-%s", r.steps.Add(1), step.Verb, filepath.Base(step.Stack)))
	if err != nil {
		return nil, "", err
	}
	title, began := step.Verb+" "+step.Stack, time.Now()
	done := r.begin(title)
	running, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	_ = r.Stage.TakeLockout() // an earlier one is not this step's
	var watched watch
	lastBeat, lastLook := began, began
	// It is killed, not interrupted: an interrupt would stop the provider that all steps share.
	progress, err := engine.Follow(running, cmd, process.Run, func(progress *engine.Progress, events []engine.Event) {
		for _, event := range events {
			for _, line := range event.Lines() {
				fmt.Fprintln(log, line)
			}
		}
		if time.Since(lastLook) >= time.Second {
			if err := cmp.Or(r.look(ctx, &watched, progress.InFlight), alsoLook(progress)); err != nil {
				giveUp(err)
			}
			lastLook = time.Now()
		}
		if time.Since(lastBeat) >= heartbeat {
			r.line(underWayMark, title, time.Since(began), progress.String())
			lastBeat = time.Now()
		}
	})
	if ctx.Err() != nil {
		return nil, "", context.Cause(ctx)
	}
	if err != nil {
		fmt.Fprintln(log, err)
		r.line(failedMark, title, time.Since(began), "")
		return progress, log.Name(), err
	}
	done(progress.Summary)
	return progress, log.Name(), nil
}
