package rehearsal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/deploy"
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
	r.platform.Unprotect()
	if err := r.synth(ctx); err != nil {
		return err
	}
	after, err := r.synthesized()
	if err != nil {
		return err
	}
	for _, stack := range r.Driver.Stacks {
		if bytes.Equal(before[stack.Name], after[stack.Name]) {
			continue // its plan has just been shown to be empty
		}
		if err := r.Driver.Deploy(ctx, stack.Name); err != nil {
			return err
		}
	}
	return nil
}

func (r *Session) expectRefusal(ctx context.Context) error {
	done := r.begin("destroy, protected")
	_, err := r.Driver.Destroy(ctx, "")
	refusal, refused := errors.AsType[*deploy.ProtectedError](err)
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
	for _, resource := range refusal.Resources {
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
