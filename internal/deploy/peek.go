package deploy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"sync"

	"github.com/drydock/drydock/internal/app"
)

// backend says where a stack's state is.
type backend struct {
	Local *struct{ Path string }     `json:"local,omitempty"`
	S3    map[string]json.RawMessage `json:"s3,omitempty"`
}

// peek reads the state of the named stack, which need not be in the configuration any more. It lies beside
// that of a stack that is. No provider is installed for it, unless the state is in S3 and needs one.
func (d *Driver) peek(ctx context.Context, beside app.Stack, name string) (held state, _ error) {
	synthesized, err := readStack(beside)
	if err != nil {
		return held, err
	}
	switch where := synthesized.Terraform.Backend; {
	case where.Local != nil:
		file := filepath.Join(filepath.Dir(where.Local.Path), name+".tfstate")
		if !filepath.IsAbs(file) {
			file = filepath.Join(beside.Dir, file)
		}
		return readState(file)
	case where.S3 != nil:
		probe := app.Stack{Name: name, Dir: filepath.Join(beside.Dir, "..", "..", ".states", name)}
		defer lockProbe(probe)()
		if err := writeProbe(probe, maps.Clone(where.S3)); err != nil {
			return held, fmt.Errorf("cannot prepare the output folder: %w; check its permissions", err)
		}
		return d.pull(ctx, probe)
	case name == beside.Name:
		return d.pull(ctx, beside)
	default:
		return held, nil
	}
}

func readState(file string) (held state, _ error) {
	text, err := os.ReadFile(file)
	if err == nil && len(bytes.TrimSpace(text)) > 0 {
		err = json.Unmarshal(text, &held)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return held, fmt.Errorf("cannot read the state in %s: %w; restore it from the .backup file beside it", file, err)
	}
	return held, nil
}

// probeLocks holds a mutex for each probe's folder, which stacks that are deployed together may both read.
var probeLocks sync.Map

func lockProbe(probe app.Stack) (unlock func()) {
	stored, _ := probeLocks.LoadOrStore(probe.Dir, &sync.Mutex{})
	mu := stored.(*sync.Mutex)
	mu.Lock()
	return mu.Unlock
}

// writeProbe writes a stack that has nothing but a backend. The folder is kept, so that it is initialised only once.
func writeProbe(probe app.Stack, s3 map[string]json.RawMessage) error {
	var key string
	err := json.Unmarshal(s3["key"], &key)
	if err == nil {
		s3["key"], err = json.Marshal(path.Join(path.Dir(key), probe.Name+".tfstate"))
	}
	if err != nil {
		return err
	}
	text, err := json.Marshal(map[string]map[string]backend{"terraform": {"backend": {S3: s3}}})
	if err != nil {
		return err
	}
	file := filepath.Join(probe.Dir, "backend.tf.json")
	if old, _ := os.ReadFile(file); bytes.Equal(old, text) { // a missing one differs
		return nil
	}
	return errors.Join(os.RemoveAll(probe.Dir), os.MkdirAll(probe.Dir, 0o755), os.WriteFile(file, text, 0o644))
}
