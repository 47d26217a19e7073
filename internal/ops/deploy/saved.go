package deploy

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/ops/plan"
	"github.com/drydock/drydock/internal/synth/app"
)

// savedFormat is that of a file that this release writes.
const savedFormat = 1

// Saved is a plan that has been reviewed. It holds digests and no values, so it can be passed around as the engine's own plan cannot.
type Saved struct {
	Format   int          `json:"drydockPlan"`
	Platform string       `json:"platform"`
	Stacks   []savedStack `json:"stacks"`
}

type savedStack struct {
	Name string `json:"name"`
	// Code is the digest of what was synthesized, and State the version of the state.
	Code  string `json:"code"`
	State string `json:"state"`
	// Changes is the plan's digest. It is empty for a stack that could not be planned yet.
	Changes string `json:"changes"`
	// Follows names the stacks whose new outputs may change its plan.
	Follows []string `json:"follows,omitempty"`
}

// Snapshot notes what a plan is about to be made from. It must precede the plan, so that a deploy in between makes that stale.
func (d *Driver) Snapshot(ctx context.Context) (*Saved, error) {
	platform, err := d.open(ctx)
	if err != nil {
		return nil, err
	}
	saved := &Saved{Format: savedFormat, Platform: d.Platform.Name + " in " + d.Platform.Region}
	for _, stack := range d.Stacks {
		code, err := os.ReadFile(filepath.Join(stack.Dir, "cdk.tf.json"))
		if err != nil {
			return nil, err
		}
		state := platform.Stack(stack.Name).State
		saved.Stacks = append(saved.Stacks, savedStack{
			Name: stack.Name, Code: fmt.Sprintf("%x", sha256.Sum256(code)), State: fmt.Sprintf("%s/%d", state.Lineage, state.Serial),
		})
	}
	return saved, nil
}

// Write adds the plans of all the stacks, and saves them.
func (s *Saved) Write(file string, summary plan.Summary) error {
	for i, planned := range summary {
		s.Stacks[i].Changes, s.Stacks[i].Follows = planned.Digest, planned.Follows
	}
	text, _ := json.MarshalIndent(s, "", "  ") // text always encodes
	if err := os.WriteFile(file, append(text, '\n'), 0o600); err != nil {
		return fmt.Errorf("cannot save the plan: %w; give --out a file in a folder that you can write to", err)
	}
	return nil
}

// ReadSaved reads what Write has written.
func ReadSaved(file string) (saved *Saved, _ error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the plan: %w; `drydock plan --out FILE` writes one", err)
	}
	if json.Unmarshal(text, &saved) != nil || saved == nil || saved.Format != savedFormat {
		return nil, fmt.Errorf("%s is not a plan of this release of Drydock; `drydock plan --out FILE` writes one", file)
	}
	return saved, nil
}

const planAgain = "; plan again, and review that"

func (s *Saved) checkFresh(now *Saved) error {
	if s.Platform != now.Platform {
		return fmt.Errorf("the plan is of %s, and the configuration of %s; name the file that it was made from", s.Platform, now.Platform)
	}
	if !slices.EqualFunc(s.Stacks, now.Stacks, func(a, b savedStack) bool { return a.Name == b.Name && a.Code == b.Code }) {
		return errors.New("the plan is stale, so nothing was deployed: the configuration, a file that it names, or Drydock itself has changed since" + planAgain)
	}
	for i, stack := range s.Stacks {
		if stack.State != now.Stacks[i].State {
			return fmt.Errorf("the plan is stale, so nothing was deployed: stack %s has been deployed since%s", stack.Name, planAgain)
		}
	}
	return nil
}

// UnreviewedError names the stacks that a saved plan has left alone, having applied all that it held.
type UnreviewedError []string

func (e UnreviewedError) Error() string {
	return "all that was reviewed is deployed. What these stacks need could not be known before: " + strings.Join(e, ", ") + planAgain
}

// errUnreviewed holds a stack back, with those that follow it, and no other.
var errUnreviewed = errors.New("not reviewed")

// DeploySaved plans each stack again, and applies that plan only if it does just what the saved one does.
func (d *Driver) DeploySaved(ctx context.Context, saved *Saved) error {
	now, err := d.Snapshot(ctx)
	if err != nil {
		return err
	}
	if err := saved.checkFresh(now); err != nil {
		return err
	}
	reviewed := map[string]savedStack{}
	for _, stack := range saved.Stacks {
		reviewed[stack.Name] = stack
	}
	d.review = func(planned plan.Stack) error {
		switch before := reviewed[planned.Name]; {
		case planned.Digest == before.Changes:
			return nil
		case before.Changes == "" || len(before.Follows) > 0:
			return errUnreviewed
		default:
			return fmt.Errorf("the plan is stale, so stack %s was not touched: something in it has changed on AWS since%s", planned.Name, planAgain)
		}
	}
	if err := d.Deploy(ctx, ""); err != nil {
		return err
	}
	left := slices.DeleteFunc(slices.Clone(d.Stacks), func(stack app.Stack) bool {
		return slices.ContainsFunc(d.Applied, func(applied plan.Stack) bool { return applied.Name == stack.Name })
	})
	if len(left) > 0 {
		return UnreviewedError(namesOf(left))
	}
	return nil
}
