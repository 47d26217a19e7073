package rootmodule

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
)

// private matches the names of what is never read: state, saved plans and credentials. Tests and queries
// would bring modules and providers of their own, the lock file's hashes fit no mirror, and the rest is only large.
var private = regexp.MustCompile(`\.tfstate($|\.)|(^|\.)tfplan$|(^|\.)kubeconfig([-_][^.]*)?(\.ya?ml|\.json|\.conf)?$|` +
	`^(\.aws|\.kube|\.ssh|\.env|\.envrc|\.terraformrc|\.terraform\.d|\.terraform|\.terraform\.lock\.hcl|\.terragrunt-cache|\.git|\.tools|\.venv|node_modules)$|` +
	`\.(tftest|tofutest|tfmock|tfquery)\.(hcl|json)$`)

// credentialVariables name files that are as private, whatever they are called.
var credentialVariables = []string{"KUBECONFIG", "KUBE_CONFIG_PATH", "KUBE_CONFIG_PATHS", "AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE"}

// copier copies files to their whole path below a folder.
type copier struct {
	into string
	// spared holds the real paths of private files, and done those that have been copied.
	spared, done map[string]bool
}

func newCopier(into string, env []string) *copier {
	c := &copier{into: into, spared: map[string]bool{into: true}, done: map[string]bool{}}
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); slices.Contains(credentialVariables, name) {
			for _, path := range filepath.SplitList(value) {
				c.spare(path)
			}
		}
	}
	return c
}

func (c *copier) spare(path string) {
	if resolved, err := realPath(path); err == nil && !isDir(resolved) {
		c.spared[resolved] = true
	}
}

var (
	credentialInput = regexp.MustCompile(`(?i)kube_?config(_path|_file)?$|credentials_files?$`)
	pathSetting     = regexp.MustCompile(`path|file|^default$`)
)

// spareNamedIn spares the files that backends, remote states and providers name, which are state and credentials.
func (c *copier) spareNamedIn(folder *Folder, rootDir string) {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"path": cty.ObjectVal(map[string]cty.Value{
		"module": cty.StringVal(strings.TrimPrefix(folder.Dir, c.into)), "root": cty.StringVal(rootDir), "cwd": cty.StringVal(rootDir),
	})}}
	blocks := slices.Concat(folder.Settings("backend", 1), folder.Blocks("provider", 1))
	for _, provider := range folder.Blocks("provider", 1) {
		blocks = append(blocks, provider.Blocks("kubernetes", 0)...)
	}
	for _, resource := range folder.Blocks("data", 2) {
		if resource.Labels[0] == "terraform_remote_state" {
			blocks = append(blocks, resource.Blocks("config", 0)...)
		}
	}
	for _, variable := range folder.Blocks("variable", 1) {
		if credentialInput.MatchString(variable.Labels[0]) {
			blocks = append(blocks, variable)
		}
	}
	for _, block := range blocks {
		for _, m := range block.members {
			if m.value == nil || !pathSetting.MatchString(m.name) {
				continue
			}
			items, _ := hcl.ExprList(m.value) // it has none unless it is a list
			for _, item := range append(items, m.value) {
				if path, known := asText(item, scope); known && filepath.IsAbs(path) {
					c.spare(path)
				} else if known {
					c.spare(filepath.Join(rootDir, path))
				}
			}
		}
	}
}

// copy copies a file or a folder, if it exists. A linked file becomes a plain one, and a link to a folder leads to that folder's copy.
func (c *copier) copy(path string) error {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || c.done[path] || c.isPrivate(resolved) {
		return nil //nolint:nilerr // what is missing here is missing for the user's engine too
	}
	c.done[path] = true
	if parent, _ := filepath.EvalSymlinks(filepath.Dir(path)); parent != filepath.Dir(path) {
		return errors.Join(c.link(filepath.Join(c.into, filepath.Dir(path)), parent), c.copy(filepath.Join(parent, filepath.Base(path))))
	}
	to := filepath.Join(c.into, path)
	switch {
	case !isDir(resolved):
		return copyFile(resolved, to)
	case resolved != path && within(path, resolved):
		return c.link(to, resolved)
	case resolved != path:
		return errors.Join(c.copy(resolved), c.link(to, resolved))
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	entries, _ := os.ReadDir(path) // what cannot be listed is missed by the engine, if it is needed
	for _, entry := range entries {
		if !private.MatchString(entry.Name()) {
			if err := c.copy(filepath.Join(path, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *copier) isPrivate(resolved string) bool {
	return c.spared[resolved] || private.MatchString(filepath.Base(resolved)) ||
		slices.ContainsFunc([]string{"/.aws/", "/.kube/", "/.ssh/", "/terraform.tfstate.d/"}, func(dir string) bool { return strings.Contains(resolved, dir) })
}

// link makes a link to the copy of a folder, unless something is there already.
func (c *copier) link(at, target string) error {
	if err := errors.Join(os.MkdirAll(filepath.Dir(at), 0o700), os.MkdirAll(filepath.Join(c.into, target), 0o700)); err != nil {
		return err
	}
	if err := os.Symlink(filepath.Join(c.into, target), at); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// bringLinksHome replaces each link out of a folder of the copy, such as the engine makes for a module with an absolute source.
func (c *copier) bringLinksHome(dir string) error {
	return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		target, err := filepath.EvalSymlinks(path)
		if err == nil && within(target, c.into) {
			return nil
		}
		if removeErr := os.Remove(path); removeErr != nil || err != nil {
			return removeErr
		}
		return errors.Join(c.copy(target), os.Symlink(filepath.Join(c.into, target), path))
	})
}

// copyFile leaves out what is not a plain file, or may not be read.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	source, err := os.Open(from)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY|os.O_TRUNC, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, copied.Close()); err != nil {
		return fmt.Errorf("cannot copy %s: %w; set TMPDIR to a folder with more room", from, err)
	}
	return nil
}
