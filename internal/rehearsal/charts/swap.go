package charts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/internal/synth/tftext"
)

// object is a JSON object whose members pass through unread.
type object map[string]json.RawMessage

// Swap points the releases in a stack's cdk.tf.json at local charts. It is the
// only edit that a rehearsal makes to what would go to AWS.
func (s *Supplier) Swap(ctx context.Context, stackDir string) error {
	file := filepath.Join(stackDir, "cdk.tf.json")
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var (
		stack object
		parts struct{ Resource map[string]object }
	)
	if err := errors.Join(json.Unmarshal(text, &stack), json.Unmarshal(text, &parts)); err != nil {
		return fmt.Errorf("cannot read %s: %w", file, err)
	}
	releases, changed := parts.Resource["helm_release"], false
	for address, body := range releases {
		swapped, err := s.swapOne(ctx, address, body)
		if err != nil {
			return err
		}
		if swapped != nil {
			releases[address], changed = swapped, true
		}
	}
	if changed = dropLogins(stack) || changed; !changed {
		return nil
	}
	if stack["resource"], err = json.Marshal(parts.Resource); err != nil {
		return err
	}
	if text, err = json.MarshalIndent(stack, "", "  "); err != nil {
		return err
	}
	return os.WriteFile(file, text, 0o600)
}

// dropLogins keeps the Helm provider from signing in to registries, which are out of reach.
func dropLogins(stack object) (dropped bool) {
	var providers map[string][]object
	_ = json.Unmarshal(stack["provider"], &providers) // synthesis wrote it
	for _, helm := range providers["helm"] {
		dropped = dropped || helm["registries"] != nil
		delete(helm, "registries")
	}
	if dropped {
		stack["provider"], _ = json.Marshal(providers) // it came from JSON
	}
	return dropped
}

// swapOne returns nil for a release whose chart is local already.
func (s *Supplier) swapOne(ctx context.Context, address string, body json.RawMessage) (json.RawMessage, error) {
	var (
		source release
		fields object
	)
	if err := errors.Join(json.Unmarshal(body, &source), json.Unmarshal(body, &fields)); err != nil {
		return nil, fmt.Errorf("cannot read helm_release.%s: %w", address, err)
	}
	supply, err := s.supply(ctx, address, source)
	if err != nil || source.local() {
		return nil, err
	}
	delete(fields, "repository")
	delete(fields, "version")
	delete(fields, "repository_username")
	delete(fields, "repository_password")
	if fields["chart"], err = json.Marshal(tftext.Escape(supply.path)); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
