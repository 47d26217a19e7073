// Package snapshot compares the files that app.Synth() wrote with committed
// ones. cdktf's own test helpers skip the step that wires stacks together.
package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/drydock/drydock/internal/synth/tftext"
)

// Files maps slash-separated paths to contents.
type Files map[string]string

// Take reads a cdktf output folder. It returns each stack as <stack>.json and,
// so that their changes can be read, each of its multi-line texts as <stack>/<address>.<key>.<kind>.
func Take(outDir string) (Files, error) {
	stacks, err := fs.Glob(os.DirFS(outDir), "stacks/*/cdk.tf.json")
	if err != nil || len(stacks) == 0 {
		return nil, fmt.Errorf("%s holds no synthesized stack", outDir)
	}
	files := Files{}
	for _, file := range stacks {
		content, err := os.ReadFile(filepath.Join(outDir, file))
		if err != nil {
			return nil, err
		}
		var tree any
		if err := json.Unmarshal(content, &tree); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		stack := path.Base(path.Dir(file))
		files[stack+".json"] = string(content) + "\n"
		files.addTexts(stack, nil, tree)
	}
	return files, nil
}

func (f Files) addTexts(stack string, keys []string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			f.addTexts(stack, append(slices.Clone(keys), key), child)
		}
	case []any:
		for i, child := range value {
			f.addTexts(stack, append(slices.Clone(keys), fmt.Sprint(i)), child)
		}
	case string:
		if strings.Contains(value, "\n") {
			name := strings.NewReplacer("/", "-").Replace(strings.TrimPrefix(strings.Join(keys, "."), "resource."))
			f[path.Join(stack, name+extension(value))] = tftext.Unescape(value)
		}
	}
}

func extension(text string) string {
	for prefix, extension := range map[string]string{"{": ".json", "#!": ".sh", "MIME-": ".mime", "[settings": ".toml", "job ": ".hcl", "type ": ".hcl"} {
		if strings.HasPrefix(text, prefix) {
			return extension
		}
	}
	return ".yaml"
}

// Under returns the files inside a folder.
func (f Files) Under(folder string) Files {
	moved := Files{}
	for name, content := range f {
		moved[path.Join(folder, name)] = content
	}
	return moved
}

// Read returns every file below dir; a missing folder has none.
func Read(dir string) (Files, error) {
	files, root := Files{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, name)
		files[name] = string(content)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// Differences describes each file that is changed, missing or stale in committed.
func (f Files) Differences(committed Files) []string {
	var differences []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if old, found := committed[name]; !found {
			differences = append(differences, name+" is missing")
		} else if old != f[name] {
			differences = append(differences, name+" differs (-committed +now):\n"+cmp.Diff(old, f[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(committed)) {
		if _, found := f[name]; !found {
			differences = append(differences, name+" is stale")
		}
	}
	return differences
}

// Write replaces dir with the files.
func (f Files) Write(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for name, content := range f {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
