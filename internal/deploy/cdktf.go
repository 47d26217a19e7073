package deploy

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/drydock/drydock/internal/app"
)

// project makes the output folder a cdktf project, so that an installed binary
// needs no checkout. The app is never run, and with "go" for a language the CLI would ask for a Go toolchain.
const project = `{"language": "typescript", "app": "false", "output": ".", "sendCrashReports": false}` + "\n"

func (d *Driver) cdktf(ctx context.Context, step Step, args ...string) error {
	if err := os.WriteFile(filepath.Join(d.OutDir, "cdktf.json"), []byte(project), 0o644); err != nil {
		return fmt.Errorf("cannot prepare the output folder: %w; check its permissions", err)
	}
	// The guards have taken the place of the CLI's check of dependencies, which wants them all deployed again.
	args = append([]string{step.Verb, step.Stack, "--skip-synth", "--skip-provider-lock", "--ignore-missing-stack-dependencies"}, args...)
	if d.AutoApprove {
		args = append(args, "--auto-approve")
	}
	cmd := exec.Command(d.CDKTF, args...)
	cmd.Dir, cmd.Env = d.OutDir, d.Env
	return d.Run(ctx, step, cmd)
}

// apply deploys one stack. The CLI exits with 0 when a plan is dismissed, but lists outputs only of what it has applied.
func (d *Driver) apply(ctx context.Context, stack app.Stack) error {
	const outputsFile = "outputs.json"
	file := filepath.Join(d.OutDir, outputsFile)
	defer os.Remove(file)
	if err := d.cdktf(ctx, Step{"deploy", stack.Name}, "--outputs-file", outputsFile); err != nil || d.AutoApprove {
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
