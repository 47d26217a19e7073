// Package filetree writes and reads folders of text files, for tests.
package filetree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Files holds text by relative path. Text that begins with "-> " is a link.
type Files map[string]string

// Write puts files into a new folder, and returns its real path. In their text, @ROOT@ stands for that.
func Write(t testing.TB, files Files) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	for name, text := range files {
		path, text := filepath.Join(root, name), strings.ReplaceAll(text, "@ROOT@", root)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o700))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// Read returns every file and link below a folder.
func Read(t testing.TB, root string) Files {
	t.Helper()
	files := Files{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		name := strings.TrimPrefix(path, root+"/")
		if target, err := os.Readlink(path); err == nil {
			files[name] = "-> " + target
			return nil
		}
		text, err := os.ReadFile(path)
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
