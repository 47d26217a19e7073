package rehearsal

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/drydock/drydock/internal/deploy"
	"github.com/drydock/drydock/internal/process"
)

const heartbeat = 20 * time.Second

// runStep is the deploy.Runner of a rehearsal: output goes to a log, and only its gist is shown.
func (r *Session) runStep(ctx context.Context, step deploy.Step, cmd *exec.Cmd) error {
	log, err := r.Stage.OpenLog(fmt.Sprintf("%02d-%s-%s", r.steps.Add(1), step.Verb, step.Stack))
	if err != nil {
		return err
	}
	read := func() transcript {
		text, _ := os.ReadFile(log.Name()) // with no text there is only less to show
		return newTranscript(string(text))
	}
	title, began := step.Verb+" "+step.Stack, time.Now()
	done := r.begin(title)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.Args = slices.Insert(cmd.Args, 2, "-no-color")
	finished := make(chan error)
	running, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	_ = r.Stage.TakeLockout() // an earlier one is not this step's
	go func() { finished <- process.Run(running, cmd) }()
	beats, looks := time.NewTicker(heartbeat), time.NewTicker(time.Second)
	defer beats.Stop()
	defer looks.Stop()
	var watched watch
	for {
		select {
		case <-looks.C:
			if err := r.look(ctx, &watched, read()); err != nil {
				giveUp(err)
			}
		case <-beats.C:
			r.line(underWayMark, title, time.Since(began), read().progress())
		case err := <-finished:
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				r.line(failedMark, title, time.Since(began), "")
				problems := read().problems()
				if running.Err() != nil {
					problems = []string{context.Cause(running).Error()}
				}
				return fmt.Errorf("the %s of stack %s failed:\n%s\nSee %s", step.Verb, step.Stack, indent(problems), log.Name())
			}
			done(read().summary())
			return nil
		}
	}
}
