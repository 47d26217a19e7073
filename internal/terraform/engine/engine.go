package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/sys/process"
)

// Engine is Terraform or OpenTofu, and the whole environment that it runs in.
type Engine struct {
	Program string
	Env     []string
}

// Command returns a subcommand that prints JSON and asks nothing, to be run in a stack's folder.
func (e Engine) Command(dir, subcommand string, args ...string) *exec.Cmd {
	cmd := exec.Command(e.Program, append([]string{subcommand, "-json", "-input=false"}, args...)...)
	cmd.Dir, cmd.Env = dir, e.Env
	return cmd
}

// With returns the engine with more variables.
func (e Engine) With(variables ...string) Engine {
	e.Env = slices.Concat(e.Env, variables)
	return e
}

// Plan saves a plan in a file, and returns it. It changes nothing, and takes no lock.
// If prevent_destroy stops it, it returns both that failure and what was planned until then.
func (e Engine) Plan(ctx context.Context, dir, file string, flags ...string) (*tfjson.Plan, error) {
	plan := func() error {
		return quietly(ctx, e.Command(dir, "plan", append([]string{"-lock=false", "-out=" + file}, flags...)...))
	}
	planErr := plan()
	if needsInit(planErr) { // which is too slow to run in case
		if planErr = e.Prepare(ctx, dir); planErr == nil {
			planErr = plan()
		}
	}
	if planErr != nil && !IsProtected(planErr) {
		return nil, planErr
	}
	full, err := e.Show(ctx, dir, file)
	if err != nil {
		return nil, cmp.Or(planErr, err)
	}
	return full, planErr
}

// Prepare is Init for a stack. It never copies state from one backend to another, nor leaves a locked version that it can still have.
func (e Engine) Prepare(ctx context.Context, dir string) error {
	err := e.Init(ctx, dir, "-reconfigure")
	if lockIsStale(err) {
		return e.Init(ctx, dir, "-reconfigure", "-upgrade")
	}
	return err
}

// Init sets a folder up for its configuration.
func (e Engine) Init(ctx context.Context, dir string, flags ...string) error {
	return quietly(ctx, e.Command(dir, "init", flags...))
}

// Show reads a saved plan.
func (e Engine) Show(ctx context.Context, dir, file string) (*tfjson.Plan, error) {
	var stdout, stderr bytes.Buffer
	show := exec.Command(e.Program, "show", "-json", file)
	show.Dir, show.Env, show.Stdout, show.Stderr = dir, e.Env, &stdout, &stderr
	var full tfjson.Plan
	if err := process.Run(ctx, show); err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	if err := json.Unmarshal(stdout.Bytes(), &full); err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w", err)
	}
	return &full, nil
}

// quietly runs a command that holds no lock and writes no state, and so can be killed.
func quietly(ctx context.Context, cmd *exec.Cmd) error {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	err := process.Run(ctx, cmd)
	if err == nil || ctx.Err() != nil {
		return err
	}
	var progress Progress
	for line := range bytes.Lines(output.Bytes()) {
		progress.take(parseEvent(line))
	}
	return progress.failure(err)
}
