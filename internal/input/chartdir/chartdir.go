// Package chartdir reads Helm charts on the local disk.
package chartdir

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Digest identifies a chart folder or archive by its files' names and contents.
func Digest(chart string) (string, error) {
	info, err := os.Stat(chart)
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("does not exist")
	} else if err != nil {
		return "", fmt.Errorf("cannot be read (%w)", err)
	}
	files, root := os.DirFS(chart), "."
	if !info.IsDir() {
		if !strings.HasSuffix(chart, ".tgz") {
			return "", errors.New("is neither a folder nor a .tgz archive")
		}
		files, root = os.DirFS(filepath.Dir(chart)), filepath.Base(chart)
	} else if _, err := fs.Stat(files, "Chart.yaml"); err != nil {
		return "", errors.New("has no Chart.yaml")
	}
	digest := sha256.New()
	if err := add(digest, files, root, 0); err != nil {
		return "", fmt.Errorf("cannot be read (%w)", err)
	}
	return hex.EncodeToString(digest.Sum(nil))[:16], nil
}

const deepestLinks = 8

// add follows links, as Helm and the copy into the stack's folder do.
func add(digest io.Writer, files fs.FS, root string, links int) error {
	return fs.WalkDir(files, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// These differ between checkouts of one chart, and would make a release at each colleague's deploy.
		incidental := entry.Name() == ".git" || entry.Name() == ".DS_Store"
		if incidental && entry.IsDir() {
			return fs.SkipDir
		} else if incidental || entry.IsDir() {
			return nil
		}
		info, err := fs.Stat(files, name)
		if err != nil {
			return err
		}
		if info.IsDir() {
			if links == deepestLinks {
				return fmt.Errorf("%s: links form a loop", name)
			}
			return add(digest, files, name, links+1)
		}
		if !info.Mode().IsRegular() {
			return fmt.Errorf("%s: not a regular file", name) // reading a pipe would never end
		}
		content, err := fs.ReadFile(files, name)
		if err == nil {
			_, err = fmt.Fprintf(digest, "%q %x\n", name, sha256.Sum256(content))
		}
		return err
	})
}
