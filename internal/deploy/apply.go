package deploy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/guard"
	"github.com/drydock/drydock/internal/plan"
	"github.com/drydock/drydock/internal/process"
)

// apply plans a stack, judges and shows the plan, and applies that very plan. The engine refuses it if the state has changed since.
func (d *Driver) apply(ctx context.Context, step Step, stack app.Stack, findings guard.Findings) error {
	var mode []string
	if step.Verb == "destroy" {
		mode = []string{"-destroy"}
	}
	file := filepath.Join(stack.Dir, "drydock.tfplan")
	defer os.Remove(file) // it holds the state's secrets
	planned, err := d.plan(ctx, stack, file, nil, mode...)
	if err != nil {
		return err
	}
	summary := plan.Summary{planned}
	summary.Annotate(findings, d.Platform.Renamed())
	if err := summary.Blocked(); err != nil {
		return fmt.Errorf("stack %s was not touched: %w", stack.Name, err)
	}
	if d.Out != nil && planned.Changed() {
		fmt.Fprint(d.Out, summary)
	} else if d.Out != nil {
		fmt.Fprintf(d.Out, "%s: No changes.\n", stack.Name)
	}
	if d.Approve != nil && planned.Changed() {
		if err := d.Approve(ctx, step); err != nil {
			return err
		}
	}
	err = d.Run(ctx, step, d.engine(stack, "apply", "-input=false", file))
	if _, unsaved := os.Stat(filepath.Join(stack.Dir, "errored.tfstate")); err != nil && unsaved == nil {
		_, advice := guard.Open(context.WithoutCancel(ctx), filepath.Dir(filepath.Dir(stack.Dir)), d.Connect)
		return errors.Join(err, advice)
	}
	return err
}

// plan saves a stack's plan in a file, and reads it. It changes nothing, and takes no lock.
func (d *Driver) plan(ctx context.Context, stack app.Stack, file string, env []string, flags ...string) (plan.Stack, error) {
	run := func() error {
		cmd := d.engine(stack, append([]string{"plan", "-input=false", "-no-color", "-lock=false", "-out=" + file}, flags...)...)
		cmd.Env = slices.Concat(cmd.Env, env)
		_, err := ask(ctx, cmd)
		return err
	}
	planErr := run()
	if planErr != nil && strings.Contains(planErr.Error(), " init") { // which the engine advises; it is too slow to run in case
		// It must never copy state from one backend to another, and the mirror has one version of each provider.
		if _, planErr = ask(ctx, d.engine(stack, "init", "-input=false", "-no-color", "-reconfigure", "-upgrade")); planErr == nil {
			planErr = run()
		}
	}
	// Stopped by prevent_destroy, the engine still saves what it has planned so far.
	protected := planErr != nil && strings.Contains(planErr.Error(), "prevent_destroy")
	var full tfjson.Plan
	err := planErr
	if err == nil || protected {
		var text []byte
		if text, err = ask(ctx, d.engine(stack, "show", "-json", file)); err == nil {
			err = json.Unmarshal(text, &full)
		}
	}
	planned := plan.Read(stack.Name, &full)
	if planned.Partial = protected; protected && len(plan.Summary{planned}.Losses()) == 0 {
		err = planErr
	}
	if err != nil {
		return planned, fmt.Errorf("cannot plan stack %s: %w", stack.Name, err)
	}
	return planned, nil
}

func ask(ctx context.Context, cmd *exec.Cmd) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := process.Run(ctx, cmd); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.Bytes(), nil
}

func (d *Driver) engine(stack app.Stack, args ...string) *exec.Cmd {
	cmd := exec.Command(d.Engine, args...)
	cmd.Dir, cmd.Env = stack.Dir, d.Env
	return cmd
}
