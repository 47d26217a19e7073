package deploy

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"

	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/process"
)

// state is the part of a Terraform state that the guards need.
type state struct {
	Outputs   map[string]struct{ Value json.RawMessage }
	Resources []resource
}

type resource struct {
	Mode, Type, Name string
	Instances        []instance
}

type instance struct {
	Attributes struct {
		// Raw, because their types differ between types of resource.
		DeletionProtection json.RawMessage `json:"deletion_protection"`
		ForceDestroy       json.RawMessage `json:"force_destroy"`
		Version            json.RawMessage
	}
}

func (s state) deployed() bool { return len(s.Outputs) > 0 || len(s.managed()) > 0 }

func (s state) managed() []resource {
	return slices.DeleteFunc(slices.Clone(s.Resources), func(r resource) bool {
		return r.Mode != "managed" || len(r.Instances) == 0
	})
}

func (r resource) deletionProtection() bool {
	return slices.ContainsFunc(r.Instances, func(i instance) bool { return string(i.Attributes.DeletionProtection) == "true" })
}

// keepsContent finds a bucket that S3 would refuse to delete while it holds objects.
func (r resource) keepsContent() bool {
	return slices.ContainsFunc(r.Instances, func(i instance) bool { return string(i.Attributes.ForceDestroy) == "false" })
}

func (d *Driver) state(ctx context.Context, stack app.Stack) (state, error) {
	return d.peek(ctx, stack, stack.Name)
}

// pull asks the engine, which alone knows every backend's credentials.
func (d *Driver) pull(ctx context.Context, stack app.Stack) (state, error) {
	text, err := d.ask(ctx, stack, "state", "pull")
	if err != nil { // as in a fresh folder; init is too slow to run in case
		if _, err = d.ask(ctx, stack, "init", "-input=false", "-no-color"); err == nil {
			text, err = d.ask(ctx, stack, "state", "pull")
		}
	}
	var held state
	if err == nil && len(bytes.TrimSpace(text)) > 0 {
		err = json.Unmarshal(text, &held)
	}
	if err != nil {
		return held, fmt.Errorf("cannot read the state of stack %s; check `state` in the configuration and your AWS credentials: %w", stack.Name, err)
	}
	return held, nil
}

func (d *Driver) ask(ctx context.Context, stack app.Stack, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := d.engine(stack, args...)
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

// Outputs returns a deployed stack's outputs, each in JSON.
func (d *Driver) Outputs(ctx context.Context, stack app.Stack) (map[string]json.RawMessage, error) {
	held, err := d.state(ctx, stack)
	outputs := map[string]json.RawMessage{}
	for name, output := range held.Outputs {
		outputs[name] = output.Value
	}
	return outputs, err
}

// Plan plans a stack that is deployed. Its step fails if anything would change.
func (d *Driver) Plan(ctx context.Context, stack app.Stack) error {
	return d.Run(ctx, Step{"plan", stack.Name}, d.engine(stack, "plan", "-input=false", "-no-color", "-detailed-exitcode"))
}
