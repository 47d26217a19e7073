package rehearsal

import (
	"context"
	"fmt"
	"os/exec"
	"time"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/internal/sys/process"
	"github.com/drydock/drydock/internal/terraform/engine"
)

const heartbeat = 20 * time.Second

// runStep is the deploy.Runner of a rehearsal: output goes to a log, and only its gist is shown.
func (r *Session) runStep(ctx context.Context, step deploy.Step, cmd *exec.Cmd) error {
	log, err := r.Stage.OpenLog(fmt.Sprintf("%02d-%s-%s", r.steps.Add(1), step.Verb, step.Stack))
	if err != nil {
		return err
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
			if err := r.look(ctx, &watched, progress.InFlight); err != nil {
				giveUp(fmt.Errorf("  %w", err))
			}
			lastLook = time.Now()
		}
		if time.Since(lastBeat) >= heartbeat {
			r.line(underWayMark, title, time.Since(began), progress.String())
			lastBeat = time.Now()
		}
	})
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err != nil {
		fmt.Fprintln(log, err)
		r.line(failedMark, title, time.Since(began), "")
		return fmt.Errorf("the %s of stack %s failed:\n%w\nSee %s", step.Verb, step.Stack, err, log.Name())
	}
	done(progress.Summary)
	return nil
}
