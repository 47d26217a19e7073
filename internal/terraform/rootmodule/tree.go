package rootmodule

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Module is the root module, or one call of another.
type Module struct {
	// Name is the label of the call, and Call is where it stands. The root has neither, and no Parent.
	Name     string
	Call     Place
	Parent   *Module
	Children []*Module
	Folder   *Folder
}

// Key joins the names of the calls that lead to a module, as in "eks.kms".
func (m *Module) Key() string {
	if m.Parent == nil {
		return ""
	}
	return strings.TrimPrefix(m.Parent.Key()+"."+m.Name, ".")
}

// Child returns nil if the module makes no call of that name.
func (m *Module) Child(name string) *Module {
	if i := slices.IndexFunc(m.Children, func(child *Module) bool { return child.Name == name }); i >= 0 {
		return m.Children[i]
	}
	return nil
}

func (c *Copy) readTree() error {
	c.Root, c.Folders = &Module{}, nil
	return c.readModule(c.Root, c.Original)
}

// readModule takes a folder by the path that it has, or would have, among the user's files.
func (c *Copy) readModule(m *Module, original string) (err error) {
	if m.Folder, err = c.folder(original); err != nil {
		return err
	}
	for above := m.Parent; above != nil; above = above.Parent {
		if above.Folder == m.Folder {
			return fmt.Errorf("%s: module %q calls itself; correct its source", m.Call, m.Name)
		}
	}
	sources := map[string]*Attribute{}
	for _, call := range m.Folder.Blocks("module", 1) {
		name := call.Labels[0]
		if m.Child(name) == nil {
			m.Children = append(m.Children, &Module{Name: name, Call: call.Place, Parent: m})
		}
		if source := call.Attribute("source"); source != nil {
			sources[name] = source
		}
	}
	for _, child := range m.Children {
		dir, err := c.find(child, sources[child.Name])
		if err == nil && dir != "" {
			err = c.readModule(child, dir)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// find returns a module's folder as readModule takes it, or "" for one that is yet to be fetched.
func (c *Copy) find(m *Module, attribute *Attribute) (string, error) {
	if c.installed != nil {
		dir, err := filepath.EvalSymlinks(c.installed[m.Key()])
		if err != nil || !within(dir, c.Into) {
			return "", fmt.Errorf("%s: the engine did not install module %q; check its source", m.Call, m.Name)
		}
		return strings.TrimPrefix(dir, c.Into), nil
	}
	source, plain := attribute.Text()
	if !plain {
		return "", fmt.Errorf("%s: the source of module %q is not plain text; spell it out", m.Call, m.Name)
	}
	if !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
		return "", nil
	}
	named := filepath.Join(strings.TrimPrefix(m.Parent.Folder.Dir, c.Into), source)
	dir, err := filepath.EvalSymlinks(named)
	if err != nil || !isDir(dir) {
		return "", fmt.Errorf("%s: the source of module %q, %s, is not a folder; correct it", attribute.Place, m.Name, source)
	}
	if _, err := c.folder(dir); err != nil { // first, for what its code says is private
		return "", err
	}
	return dir, c.copier.copy(named)
}

// folder reads a folder's code, and copies the folder with what the code names beside it.
func (c *Copy) folder(original string) (*Folder, error) {
	folder := &Folder{Dir: filepath.Join(c.Into, original), Shown: c.show(original)}
	if i := slices.IndexFunc(c.Folders, func(known *Folder) bool { return known.Dir == folder.Dir }); i >= 0 {
		return c.Folders[i], nil
	}
	from := original
	if c.installed != nil {
		from = folder.Dir
	}
	names, ignored, err := codeFiles(from, c.tofu)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; check its permissions", folder.Shown, errors.Unwrap(err))
	}
	for _, name := range names {
		file, err := readFile(filepath.Join(from, name), filepath.Join(folder.Shown, name))
		if err != nil {
			return nil, err
		}
		file.path = filepath.Join(folder.Dir, name)
		folder.files = append(folder.files, file)
	}
	c.Folders = append(c.Folders, folder)
	if c.installed == nil {
		if err := c.copyAround(folder, original); err != nil {
			return nil, err
		}
	}
	// The engine is to read just what was read here.
	for _, name := range ignored {
		err = errors.Join(err, os.RemoveAll(filepath.Join(folder.Dir, name)))
	}
	for _, file := range folder.files {
		err = errors.Join(err, os.RemoveAll(file.path), os.WriteFile(file.path, []byte(file.text), 0o600))
	}
	return folder, err
}

func (c *Copy) copyAround(folder *Folder, original string) error {
	c.copier.spareNamedIn(folder, c.Original)
	if err := c.copier.copy(original); err != nil {
		return err
	}
	for _, named := range folder.pathsNamed() {
		// A path starts from the module or from the root. One that ends above them could be a whole home folder.
		for _, base := range []string{original, c.Original} {
			if path := filepath.Join(base, named); !within(base, path) || inRepository(path) {
				if err := c.copier.copy(path); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func inRepository(dir string) bool {
	if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
		return true
	}
	return dir != filepath.Dir(dir) && inRepository(filepath.Dir(dir))
}

// show names one of the user's paths in the way that they named the root module.
func (c *Copy) show(original string) string {
	relative, _ := filepath.Rel(c.Original, original) // both are absolute
	return filepath.Join(c.shown, relative)
}
