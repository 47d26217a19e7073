// Package rootmodule makes a copy of someone's Terraform root module that can be edited and
// run without touching theirs, and leads from the copy back to their files and lines.
package rootmodule

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/drydock/drydock/internal/sys/process"
)

// Options say where a copy goes, and how it gets the modules that are not local.
type Options struct {
	// Into is an empty folder. Each file keeps its whole path below it, so that ../ and basename(path.cwd) mean what they did.
	Into string
	// Engine runs `get` in Env, which is the user's own environment.
	Engine string
	Env    []string
}

// Copy is a root module with every module that it calls. No link leads out of it.
type Copy struct {
	// Into is that of the Options, with no link in its path. Original is the absolute path of the user's folder.
	Into, Original string
	Root           *Module
	// Folders holds each folder of code once, the root's first.
	Folders []*Folder

	// shown is Original as the user gave it.
	shown  string
	tofu   bool
	copier *copier
	// installed holds the folder of each module that `get` has found, by its key. It is nil until then.
	installed map[string]string
}

// Open copies the root module in a folder, which it only reads.
func Open(ctx context.Context, dir string, options Options) (*Copy, error) {
	c := &Copy{shown: filepath.Clean(dir), tofu: strings.Contains(filepath.Base(options.Engine), "tofu")}
	var err error
	if c.Original, err = realPath(dir); err != nil || !isDir(c.Original) {
		return nil, fmt.Errorf("%s is not a folder; give the one in which you run `terraform apply`", dir)
	}
	if err := os.MkdirAll(options.Into, 0o700); err != nil {
		return nil, err
	}
	if c.Into, err = realPath(options.Into); err != nil {
		return nil, err
	}
	c.copier = newCopier(c.Into, options.Env)
	if err := c.readTree(); err != nil {
		return nil, err
	}
	if len(c.Root.Folder.files) == 0 {
		return nil, fmt.Errorf("%s has no .tf or .tf.json file; give the folder in which you run `terraform apply`", dir)
	}
	if err := c.acceptAnyEngine(); err != nil || len(c.Root.Children) == 0 {
		return c, err
	}
	if err := c.get(ctx, options); err != nil {
		return nil, err
	}
	return c, c.readTree()
}

// Dir is where to run the engine. Its init needs -get=false.
func (c *Copy) Dir() string { return filepath.Join(c.Into, c.Original) }

// Save writes the edits made so far. Blocks and attributes that were read before it must be read again.
func (c *Copy) Save() (err error) {
	for _, folder := range c.Folders {
		err = errors.Join(err, folder.save())
	}
	return err
}

// acceptAnyEngine drops required_version, since the engine is Drydock's, and OpenTofu's encryption, for which even `get` would fetch keys.
func (c *Copy) acceptAnyEngine() error {
	for _, folder := range c.Folders {
		for _, settings := range folder.Blocks("terraform", 0) {
			settings.Remove("required_version", "encryption")
		}
	}
	return c.Save()
}

const modulesDir = ".terraform/modules"

// get has the engine fetch the modules that the user's .terraform lacks. It opens no backend and runs no provider.
func (c *Copy) get(ctx context.Context, options Options) error {
	if err := c.copier.copy(filepath.Join(c.Original, modulesDir)); err != nil {
		return err
	}
	var complaints bytes.Buffer
	cmd := exec.Command(options.Engine, "get", "-no-color")
	cmd.Dir, cmd.Env, cmd.Stderr = c.Dir(), options.Env, &complaints
	if err := process.Run(ctx, cmd); err != nil {
		return fmt.Errorf("cannot get the modules of %s (%w):\n%s\nMend that, or run `%s get` there once the sources can be reached",
			c.shown, err, bytes.TrimSpace(complaints.Bytes()), filepath.Base(options.Engine))
	}
	if err := c.copier.bringLinksHome(filepath.Join(c.Dir(), modulesDir)); err != nil {
		return err
	}
	return c.readManifest()
}

// readManifest learns where the modules are. The engine notes a linked one by its target, so that is moved into the copy as well.
func (c *Copy) readManifest() error {
	var manifest struct{ Modules []map[string]string }
	path := filepath.Join(c.Dir(), modulesDir, "modules.json")
	text, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(text, &manifest)); err != nil {
		return fmt.Errorf("cannot read the engine's list of modules: %w", err)
	}
	c.installed = map[string]string{}
	for _, module := range manifest.Modules {
		dir := module["Dir"]
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(c.Dir(), dir)
		}
		if !within(dir, c.Into) {
			if err := c.copier.copy(dir); err != nil {
				return err
			}
			dir = filepath.Join(c.Into, dir)
			module["Dir"] = dir
		}
		c.installed[module["Key"]] = dir
	}
	text, _ = json.Marshal(manifest) // text always encodes
	return os.WriteFile(path, text, 0o600)
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// within reports whether a path is a folder's own, or below it.
func within(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}
