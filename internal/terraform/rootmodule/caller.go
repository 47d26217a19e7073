package rootmodule

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
)

// Call is a module block.
type Call struct {
	Name, Source, Version string
	// Inputs are templates, in encoding/json's types.
	Inputs map[string]any
}

// WriteCaller makes a root module in a new folder that only calls another, whose Source is absolute if it is local.
func WriteCaller(dir, region string, call Call) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	block := map[string]any{"source": call.Source}
	maps.Copy(block, call.Inputs)
	if call.Version != "" {
		block["version"] = call.Version
	}
	var pathErr error
	if filepath.IsAbs(call.Source) { // which the engine would take for a package to fetch
		from, fromErr := realPath(dir)
		relative, relativeErr := filepath.Rel(from, call.Source)
		block["source"], pathErr = "./"+filepath.ToSlash(relative), errors.Join(fromErr, relativeErr)
	}
	text, err := json.MarshalIndent(map[string]any{
		"provider": map[string]any{"aws": map[string]string{"region": region}}, "module": map[string]any{call.Name: block},
	}, "", "  ")
	return errors.Join(pathErr, err, os.WriteFile(filepath.Join(dir, "main.tf.json"), text, 0o600))
}

// CallLocally makes each call below the root lead to the copy's own folder, so that any root module can call them with nothing to fetch.
func (c *Copy) CallLocally() error {
	done := map[*Folder]bool{}
	for pending := c.Root.Children; len(pending) > 0; pending = append(pending[1:len(pending):len(pending)], pending[0].Children...) {
		m := pending[0]
		if done[m.Folder] {
			continue
		}
		done[m.Folder] = true
		for _, call := range m.Folder.Blocks("module", 1) {
			relative, _ := filepath.Rel(m.Folder.Dir, m.Child(call.Labels[0]).Folder.Dir) // both are absolute
			if call.Remove("version"); call.Has("source") {
				call.Attribute("source").ReplaceText("./" + filepath.ToSlash(relative))
			}
		}
	}
	return c.Save()
}
