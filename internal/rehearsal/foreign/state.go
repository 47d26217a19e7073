package foreign

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

// outputs are as a state file has them.
type outputs map[string]struct {
	Value json.RawMessage `json:"value"`
	Type  json.RawMessage `json:"type"`
}

// outputsOnly is a state file with no resources.
type outputsOnly struct {
	Version int     `json:"version"`
	Outputs outputs `json:"outputs"`
}

const defaultWorkspace = "default"

func (r *Root) stateFile() string {
	if r.workspace == defaultWorkspace {
		return filepath.Join(r.Dir(), "terraform.tfstate")
	}
	return filepath.Join(r.Dir(), "terraform.tfstate.d", r.workspace, "terraform.tfstate")
}

// readState gives nothing for a root module that has not been applied.
func (r *Root) readState() ([]byte, error) {
	text, err := os.ReadFile(r.stateFile())
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		return []byte("{}"), nil
	}
	return text, err
}

// Resources returns the managed resources that the rehearsal has made of a root module.
func (r *Root) Resources() ([]tfstate.Resource, error) {
	text, err := r.readState()
	if err != nil {
		return nil, err
	}
	state, err := tfstate.Parse(text)
	return slices.Concat(state.Resources, state.InModules), err
}

// outputsOf merges those of some root modules, of which the later win.
func outputsOf(roots []*Root) (outputs, error) {
	merged := outputs{}
	for _, root := range roots {
		var state outputsOnly
		text, err := root.readState()
		if err = errors.Join(err, json.Unmarshal(text, &state)); err != nil {
			return nil, fmt.Errorf("cannot read the rehearsal's state of %s: %w", root.Name, err)
		}
		maps.Copy(merged, state.Outputs)
	}
	return merged, nil
}

// stateName tells states apart by the settings of their backend. It is "" if those are not plain.
func (r *Root) stateName(settings *rootmodule.Block, scope *hcl.EvalContext) string {
	for _, workspace := range settings.Blocks("workspaces", 0) {
		name, _ := workspace.Attribute("name").TextIn(scope)
		return name
	}
	if path, known := settings.Attribute("path").TextIn(scope); known && !filepath.IsAbs(path) {
		return filepath.Join(r.Original, path)
	} else if known {
		return path
	}
	key, _ := settings.Attribute("key").TextIn(scope)
	return key
}

func (r *Root) backendName() string {
	name := filepath.Join(r.Original, "terraform.tfstate")
	for _, backend := range slices.Concat(r.Root.Folder.Settings("backend", 1), r.Root.Folder.Settings("cloud", 0)) {
		name = r.stateName(backend, r.scope)
	}
	return name
}

// remoteStates writes the outputs of all earlier root modules as one state. It returns what
// chooses, for a terraform_remote_state, the state of the root module that it names, or else that one.
func (r *Root) remoteStates(earlier []*Root, all outputs) (func(*rootmodule.Block, *hcl.EvalContext) string, error) {
	merged := filepath.Join(r.workDir, "earlier.tfstate")
	text, _ := json.Marshal(outputsOnly{4, all}) // it was read as JSON
	return func(remote *rootmodule.Block, scope *hcl.EvalContext) string {
		for _, settings := range remote.Blocks("config", 0) {
			for _, other := range slices.Backward(earlier) {
				if other.backend != "" && other.backend == r.stateName(settings, scope) {
					return other.stateFile()
				}
			}
		}
		return merged
	}, os.WriteFile(merged, text, 0o600)
}
