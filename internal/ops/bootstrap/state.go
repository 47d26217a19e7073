package bootstrap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"
	"time"

	"github.com/drydock/drydock/internal/ops/unsaved"
	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// move is a local state, and its place in the bucket.
type move struct {
	from, to string
	content  []byte
	// copied says that the bucket has it already, or a later version of it.
	copied bool
}

// moveState copies nothing unless all can be copied, and puts no file aside until all have been read back.
func (r run) moveState(ctx context.Context) error {
	local := tfstate.Folder(app.StateDir(r.Config))
	keys, err := local.List(ctx, path.Join(r.Config.Name, r.Config.Region)+"/")
	if err != nil {
		return err
	}
	var moves []move
	for _, key := range keys {
		m, err := r.planMove(ctx, local, key)
		if err != nil {
			return fmt.Errorf("no state was moved: %w", err)
		}
		if m.content != nil {
			moves = append(moves, m)
		}
	}
	for _, m := range moves {
		if err := r.copy(ctx, m); err != nil {
			return fmt.Errorf("%w\nThe local state is as it was. Run the command again", err)
		}
	}
	suffix := ".moved-" + time.Now().UTC().Format("20060102T150405")
	for _, m := range moves {
		if err := os.Rename(local.Where(m.from), local.Where(m.from)+suffix); err != nil {
			return fmt.Errorf("the state is in the bucket, but its local copy cannot be put aside: %w", err)
		}
		r.did("Moved a state to %s, and read it back. The old copy is %s.", r.bucket.Where(m.to), local.Where(m.from)+suffix)
	}
	return nil
}

func (r run) planMove(ctx context.Context, local tfstate.Folder, key string) (m move, _ error) {
	stack := strings.TrimSuffix(path.Base(key), tfstate.Extension)
	state, stateErr := local.Read(ctx, key)
	lock, lockErr := local.Lock(ctx, key)
	note, noteErr := local.Load(ctx, key+unsaved.NoteExtension)
	remote, remoteErr := r.State(ctx, stack)
	switch err := errors.Join(stateErr, lockErr, noteErr, remoteErr); {
	case err != nil:
		return m, err
	case lock != nil:
		return m, fmt.Errorf("%s is deploying stack %s; wait until that has ended", lock.Who, stack)
	case note != nil:
		return m, fmt.Errorf("the last deploy of stack %s was cut short; finish it with `state` as it was, and then move it", stack)
	case !state.Deployed() || strings.ContainsAny(stack, ". "): // which is somebody's copy
		return m, nil
	case remote.Lineage != "" && (remote.Lineage != state.Lineage || remote.Serial < state.Serial):
		return m, fmt.Errorf("%s is another state than %s, or an older one. Find out which describes the platform, and move the other away",
			r.bucket.Where(r.Key(stack)), local.Where(key))
	}
	content, err := local.Load(ctx, key)
	return move{from: key, to: r.Key(stack), content: content, copied: remote.Lineage != ""}, err
}

func (r run) copy(ctx context.Context, m move) error {
	if m.copied {
		return nil
	}
	if err := r.bucket.Create(ctx, m.to, m.content); err != nil {
		return err
	}
	stored, err := r.bucket.Load(ctx, m.to)
	if err == nil && !bytes.Equal(stored, m.content) {
		return fmt.Errorf("%s does not hold what was written to it", r.bucket.Where(m.to))
	}
	return err
}
