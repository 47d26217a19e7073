package rehearsal

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/protection"
	"github.com/drydock/drydock/internal/rehearsal/readback"
)

// liftProtection shows that destroy is refused, then takes the documented steps: `protect: false`, and a deploy.
func (r *Session) liftProtection(ctx context.Context) error {
	before, err := r.synthesized()
	if err != nil || !bytes.Contains(bytes.Join(slices.Collect(maps.Values(before)), nil), []byte(`"prevent_destroy": true`)) {
		return err
	}
	if err := r.expectRefusal(ctx); err != nil {
		return err
	}
	r.detail("setting `protect: false`, as the refusal says")
	protection.SwitchOff(r.platform)
	if err := r.synth(ctx); err != nil {
		return err
	}
	after, err := r.synthesized()
	if err != nil {
		return err
	}
	for _, stack := range r.Driver.Stacks {
		if sameResources(before[stack.Name], after[stack.Name]) {
			continue // its plan has just been shown to be empty
		}
		if err := r.Driver.Deploy(ctx, stack.Name); err != nil {
			return err
		}
	}
	return nil
}

// sameResources leaves out the guard, whose change needs no deploy.
func sameResources(before, after []byte) bool {
	resources := func(text []byte) map[string]map[string]json.RawMessage {
		var stack struct {
			Resource map[string]map[string]json.RawMessage
		}
		_ = json.Unmarshal(text, &stack) // synthesis wrote it
		maps.DeleteFunc(stack.Resource["terraform_data"], func(name string, _ json.RawMessage) bool { return strings.HasPrefix(name, "guard_") })
		return stack.Resource
	}
	return reflect.DeepEqual(resources(before), resources(after))
}

func (r *Session) expectRefusal(ctx context.Context) error {
	done := r.begin("destroy, protected")
	_, err := r.Driver.Destroy(ctx, "")
	refusal, refused := errors.AsType[*guard.Refusal](err)
	switch {
	case err == nil:
		return errors.New("the platform was destroyed although the configuration protects it")
	case !refused:
		return err
	}
	now, err := readback.TakeInventory(ctx, r.Stage)
	if err != nil {
		return err
	}
	if lost := r.built.Since(now); len(lost) > 0 {
		return fmt.Errorf("the destroy was refused, but these are gone:\n%s", indent(lost))
	}
	done("refused, with nothing touched")
	var addresses []string
	for _, resource := range refusal.Findings {
		addresses = append(addresses, resource.Address)
	}
	r.detail("protected: " + strings.Join(addresses, ", "))
	return nil
}

// synthesized returns each stack's JSON.
func (r *Session) synthesized() (texts map[string][]byte, err error) {
	texts = map[string][]byte{}
	for _, stack := range r.Driver.Stacks {
		if texts[stack.Name], err = os.ReadFile(filepath.Join(stack.Dir, "cdk.tf.json")); err != nil {
			return nil, err
		}
	}
	return texts, nil
}
