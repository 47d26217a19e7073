package deploy

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/internal/app"
)

func (d *Driver) cdktf(ctx context.Context, step Step, args ...string) error {
	if d.Direct {
		return d.direct(ctx, step)
	}
	project := project{dir: filepath.Join(d.OutDir, ".cdktf-"+step.Stack)}
	if err := project.write(step.Stack); err != nil {
		return fmt.Errorf("cannot prepare the output folder: %w; check its permissions", err)
	}
	args = append([]string{step.Verb, step.Stack, "--skip-synth", "--skip-provider-lock"}, args...)
	if d.AutoApprove {
		args = append(args, "--auto-approve")
	}
	cmd := exec.Command(d.CDKTF, args...)
	cmd.Dir, cmd.Env = project.dir, slices.Concat(d.Env, project.env(d.Engine))
	defer project.awaitEngine()
	return d.Run(ctx, step, cmd)
}

// direct does what the CLI would, less the seconds that it takes to start.
func (d *Driver) direct(ctx context.Context, step Step) error {
	stacks, err := d.choose(step.Stack)
	if err != nil {
		return err
	}
	if _, err := d.ask(ctx, stacks[0], "init", "-input=false", "-no-color"); err != nil {
		return fmt.Errorf("cannot initialise stack %s: %w", step.Stack, err)
	}
	args := []string{"apply", "-auto-approve", "-input=false", "-no-color"}
	if step.Verb == "destroy" {
		args = append(args, "-destroy")
	}
	return d.Run(ctx, step, d.engine(stacks[0], args...))
}

// apply deploys one stack. The CLI exits with 0 when a plan is dismissed, but
// lists outputs only of what it has applied. A stack with no outputs gives no such sign, and no other stack reads it.
func (d *Driver) apply(ctx context.Context, stack app.Stack) error {
	synthesized, err := readStack(stack)
	if err != nil {
		return err
	}
	step := Step{"deploy", stack.Name}
	if d.AutoApprove || len(synthesized.Output) == 0 {
		return d.cdktf(ctx, step)
	}
	file := filepath.Join(d.OutDir, "outputs.json")
	if err := os.RemoveAll(file); err != nil {
		return err
	}
	if err := d.cdktf(ctx, step, "--outputs-file", file); err != nil {
		return err
	}
	var applied map[string]json.RawMessage
	if text, err := os.ReadFile(file); err == nil && json.Unmarshal(text, &applied) == nil && applied[stack.Name] != nil {
		return nil
	}
	return fmt.Errorf("the plan of stack %s was not approved, so the deploy stops here; run it again to go on", stack.Name)
}

func (d *Driver) remove(ctx context.Context, stack app.Stack) error {
	if err := d.cdktf(ctx, Step{"destroy", stack.Name}); err != nil {
		return err
	}
	held, err := d.state(ctx, stack)
	if err == nil && len(held.managed()) > 0 {
		return fmt.Errorf("stack %s still holds resources, so the destroy stops here; run it again and approve the plan to go on", stack.Name)
	}
	return err
}
