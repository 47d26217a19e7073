package tools

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	cliConfigFile     = "mirror.tfrc"
	pluginsDir        = "plugins"
	terraformRegistry = "registry.terraform.io"
	openTofuRegistry  = "registry.opentofu.org"
)

// writeMirror makes the providers that conda installed the only source for both engines.
func writeMirror(prefix string) error {
	plugins := filepath.Join(prefix, pluginsDir)
	// OpenTofu looks under its own registry's name and does not follow a linked folder.
	if err := linkTree(filepath.Join(plugins, terraformRegistry), filepath.Join(plugins, openTofuRegistry)); err != nil {
		return fmt.Errorf("cannot link the providers for OpenTofu: %w; set DRYDOCK_TOOLS to a file system with hard links", err)
	}
	return writeOnlySource(filepath.Join(prefix, cliConfigFile), plugins)
}

// writeOnlySource writes a CLI configuration under which providers come from one folder.
func writeOnlySource(file, plugins string) error {
	config := fmt.Sprintf("disable_checkpoint = true\n\nprovider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", plugins)
	return os.WriteFile(file, []byte(config), 0o644)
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

// Mirror returns the value of TF_CLI_CONFIG_FILE that makes the engines take a set's providers.
func (t *Toolbox) Mirror(set Set) string { return filepath.Join(t.root, string(set), cliConfigFile) }

// Provider returns the binary of one of the mirror's providers, such as "aws".
func (t *Toolbox) Provider(name string) (string, error) {
	dir := filepath.Join(t.root, string(Deploy), pluginsDir, terraformRegistry, "hashicorp", name)
	found, err := fs.Glob(os.DirFS(dir), "*/"+platform+"/terraform-provider-*")
	if err != nil || len(found) != 1 {
		return "", fmt.Errorf("%s does not hold exactly one provider; remove %s and run this again", dir, t.root)
	}
	return filepath.Join(dir, found[0]), nil
}
