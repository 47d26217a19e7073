package tools

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	pluginsDir        = "plugins"
	terraformRegistry = "registry.terraform.io"
	openTofuRegistry  = "registry.opentofu.org"
)

// fileForBothEngines makes a provider's folder a mirror for OpenTofu too, which looks under its own registry's name and does not follow a linked folder.
func (in installation) fileForBothEngines() error {
	if in.providerBinary() == "" {
		return fmt.Errorf("%s did not bring the provider; see %s", in.source, in.logFile())
	}
	if err := linkTree(in.path(pluginsDir, terraformRegistry), in.path(pluginsDir, openTofuRegistry)); err != nil {
		return fmt.Errorf("cannot link the provider for OpenTofu: %w; set DRYDOCK_TOOLS to a file system with hard links", err)
	}
	return nil
}

func linkTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := to + strings.TrimPrefix(path, from)
		if entry.IsDir() {
			return os.MkdirAll(target, 0o755)
		}
		return os.Link(path, target)
	})
}

// onlySources is a CLI configuration under which providers come from these folders alone.
func onlySources(mirrors ...string) []byte {
	text := []byte("disable_checkpoint = true\n\nprovider_installation {\n")
	for _, mirror := range mirrors {
		text = fmt.Appendf(text, "  filesystem_mirror {\n    path = %q\n  }\n", mirror)
	}
	return append(text, "}\n"...)
}

// Mirror returns the value of TF_CLI_CONFIG_FILE that makes the engines take the toolbox's providers, and no others.
func (t *Toolbox) Mirror() string { return t.configFile(mirrorPrefix, onlySources(t.mirrors...)) }

func (t *Toolbox) writeMirror() error {
	if len(t.mirrors) == 0 {
		return nil
	}
	return writeOnce(t.Mirror(), onlySources(t.mirrors...))
}

// The beginnings of the names of CLI configurations: of the providers alone, and of those together with the user's own.
const mirrorPrefix, mergedPrefix = "mirror-", "cli-"

// configFile names a CLI configuration by its text, so that none changes while an engine reads it.
func (t *Toolbox) configFile(prefix string, text []byte) string {
	return filepath.Join(t.root, fmt.Sprintf("%s%.6x.tfrc", prefix, sha256.Sum256(text)))
}

func writeOnce(file string, text []byte) error {
	if firstExisting(file) != "" {
		return nil
	}
	partial, err := os.CreateTemp(filepath.Dir(file), "partial-")
	if err != nil {
		return fmt.Errorf("%w; set DRYDOCK_TOOLS to a folder you can write to", err)
	}
	_, err = partial.Write(text)
	if err = errors.Join(err, partial.Close()); err != nil {
		return err
	}
	return os.Rename(partial.Name(), file)
}
