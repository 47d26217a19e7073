package app

import (
	"bytes"
	"cmp"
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

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/tools"
)

// refuseOtherPlatform stops Terraform from offering -migrate-state, which
// would copy one platform's state over another's.
func refuseOtherPlatform(outDir string, p *config.Platform) error {
	// The pattern is fixed, and Glob fails only for a malformed one.
	initialised, _ := fs.Glob(os.DirFS(outDir), "stacks/*/.terraform/terraform.tfstate")
	for _, file := range initialised {
		var record struct {
			Backend struct {
				Config struct{ Path, Key string }
			}
		}
		content, err := os.ReadFile(filepath.Join(outDir, file))
		if err != nil || json.Unmarshal(content, &record) != nil {
			continue // Terraform has its own words for a damaged record
		}
		state := cmp.Or(record.Backend.Config.Key, record.Backend.Config.Path)
		if folder := "/" + path.Dir(state); state != "" && !strings.HasSuffix(folder, "/"+p.Name+"/"+p.Region) {
			return fmt.Errorf("%s is initialised for %s in %s, not for %s in %s; use `make deploy`, which gives each platform its own folder, "+
				"or pass cdktf another --output. If you renamed a deployed platform, its resources still exist under the old name",
				outDir, path.Base(path.Dir(folder)), path.Base(folder), p.Name, p.Region)
		}
	}
	return nil
}

// makeStaging makes the output folder private, since the stacks hold the charts' values.
func makeStaging(outDir string) (string, error) {
	if err := os.MkdirAll(outDir, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(outDir, ".synth-")
}

// noteConfigFile adds to the manifest the way from the output folder to the configuration.
func noteConfigFile(staging, outDir, configFile string) error {
	if configFile == "" {
		return nil
	}
	folder, err := resolve(filepath.Dir(configFile))
	if err != nil {
		return err
	}
	relative, err := filepath.Rel(outDir, filepath.Join(folder, filepath.Base(configFile)))
	if err != nil {
		return err
	}
	file, manifest := filepath.Join(staging, "manifest.json"), map[string]json.RawMessage{}
	text, err := os.ReadFile(file)
	if err = errors.Join(err, json.Unmarshal(text, &manifest)); err != nil {
		return err
	}
	manifest["configuration"], _ = json.Marshal(filepath.ToSlash(relative)) // text always encodes
	text, _ = json.MarshalIndent(manifest, "", "  ")
	return os.WriteFile(file, text, 0o600)
}

const stackFile = "cdk.tf.json"

// install moves what synthesis writes into the output folder, and drops that of
// stacks which are gone. Terraform's own files there stay.
func install(staging, outDir string) error {
	if err := checkNotInUse(outDir); err != nil {
		if sameStacks(staging, outDir) {
			return nil
		}
		return err
	}
	for _, name := range stacksIn(staging, outDir) {
		from, to := filepath.Join(staging, "stacks", name), filepath.Join(outDir, "stacks", name)
		if err := errors.Join(forgetBackend(from, to), tools.ForgetOldPins(to)); err != nil {
			return err
		}
		for _, product := range []string{"assets", stackFile} {
			if err := replace(filepath.Join(from, product), filepath.Join(to, product)); err != nil {
				return err
			}
		}
	}
	return os.Rename(filepath.Join(staging, "manifest.json"), filepath.Join(outDir, "manifest.json"))
}

// stacksIn names Drydock's own stacks, and the others that the output folders list.
func stacksIn(outDirs ...string) []string {
	names := stackgraph.Names()
	for _, dir := range outDirs {
		var manifest struct{ Stacks map[string]json.RawMessage }
		text, _ := os.ReadFile(filepath.Join(dir, "manifest.json")) // a missing or damaged one lists none
		_ = json.Unmarshal(text, &manifest)
		for _, name := range slices.Sorted(maps.Keys(manifest.Stacks)) {
			if filepath.IsLocal(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// replace puts a product in its place, for its owner alone, or removes the old one if there is no new.
func replace(from, to string) error {
	if err := os.RemoveAll(to); err != nil {
		return err
	}
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	folder := filepath.Dir(to)
	// The folder also gets the engine's plan, which holds the state.
	return errors.Join(os.Chmod(from, info.Mode()&0o700), os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700), os.Rename(from, to))
}

func sameStacks(staging, outDir string) bool {
	return !slices.ContainsFunc(stacksIn(staging, outDir), func(name string) bool {
		next, _ := os.ReadFile(filepath.Join(staging, "stacks", name, stackFile)) // a missing one is empty
		old, _ := os.ReadFile(filepath.Join(outDir, "stacks", name, stackFile))
		return !bytes.Equal(next, old)
	})
}

// forgetBackend drops the engine's note of a backend that has changed. It would
// otherwise stop, and offer to migrate; the guard knows whether the state is where it should be.
func forgetBackend(from, to string) error {
	backend := func(folder string) string {
		var stack struct {
			Terraform struct{ Backend json.RawMessage }
		}
		text, _ := os.ReadFile(filepath.Join(folder, stackFile)) // a missing or damaged one has no backend
		_ = json.Unmarshal(text, &stack)
		return strings.Join(strings.Fields(string(stack.Terraform.Backend)), "")
	}
	if backend(from) == backend(to) {
		return nil
	}
	return os.RemoveAll(filepath.Join(to, ".terraform", "terraform.tfstate"))
}
