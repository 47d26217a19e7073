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
	if !slices.Contains(cmd.Args, "-no-color") {
		cmd.Args = append(cmd.Args, "--no-color")
	}
	finished := make(chan error)
	go func() { finished <- process.Run(ctx, cmd) }()
	beats, looks := time.NewTicker(heartbeat), time.NewTicker(time.Second)
	defer beats.Stop()
	defer looks.Stop()
	var watch deadlockWatch
	for {
		select {
		case <-looks.C:
			if blocked := r.Stage.Gateway.Blocked(); len(blocked) > 0 {
				for _, id := range watch.stuck(read().underWay(), blocked) {
					r.Stage.Gateway.GiveUp(id)
				}
			}
		case <-beats.C:
			r.line("...", title, time.Since(began), read().progress())
		case err := <-finished:
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err != nil {
				r.line("FAIL", title, time.Since(began), "")
				return fmt.Errorf("the %s of stack %s failed:\n%s\nSee %s", step.Verb, step.Stack, indent(read().problems()), log.Name())
			}
			done(read().summary())
			return nil
		}
	}
}
