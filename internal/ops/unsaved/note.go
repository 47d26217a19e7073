// Package unsaved finds what a killed engine had made on AWS and in Kubernetes, but not yet saved in its state.
package unsaved

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/drydock/drydock/internal/ops/deployed"
)

// NoteExtension follows a state's key in that of its note. The note is there from the start of an apply until the engine has ended by itself.
const NoteExtension = ".applying"

type note struct {
	Began time.Time `json:"began"`
}

// Since returns when a stack's unfinished apply began, or the zero time if there is none.
func Since(ctx context.Context, p *deployed.Platform, stack string) (time.Time, error) {
	var n note
	text, err := p.Files.Load(ctx, p.Key(stack)+NoteExtension)
	if len(text) > 0 && json.Unmarshal(text, &n) != nil {
		err = fmt.Errorf("%s is damaged; delete it", p.Files.Where(p.Key(stack)+NoteExtension))
	}
	return n.Began, err
}

// Note records that an apply began, unless an earlier one is unfinished.
func Note(ctx context.Context, p *deployed.Platform, stack string, began time.Time) (isFirst bool, _ error) {
	if earlier, err := Since(ctx, p, stack); err != nil || !earlier.IsZero() {
		return false, err
	}
	text, _ := json.Marshal(note{began.UTC()}) // a time of these years always encodes
	return true, p.Files.Create(ctx, p.Key(stack)+NoteExtension, text)
}

func forget(ctx context.Context, p *deployed.Platform, stack string) error {
	return p.Files.Remove(ctx, p.Key(stack)+NoteExtension)
}

// Journal returns the deploy.Driver's. A failed apply leaves an earlier note, since it may not have come to the imports.
func Journal(p *deployed.Platform) func(context.Context, string) (func(bool) error, error) {
	return func(ctx context.Context, stack string) (func(bool) error, error) {
		isFirst, err := Note(ctx, p, stack, time.Now())
		return func(finished bool) error {
			if !finished && !isFirst {
				return nil
			}
			return forget(context.WithoutCancel(ctx), p, stack)
		}, err
	}
}
