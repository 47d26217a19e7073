package check_test

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// A pattern is compiled on first use, where a bad one would panic at a user.
func TestEveryFormatCompiles(t *testing.T) {
	literal, found := regexp.MustCompile("NewFormat\\(`([^`]*)`,"), 0
	err := filepath.WalkDir("../../..", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() && slices.Contains([]string{".git", ".tools", "bin", "providers"}, entry.Name()) {
			return cmp.Or(err, fs.SkipDir)
		}
		if filepath.Ext(file) != ".go" {
			return nil
		}
		source, err := os.ReadFile(file)
		for _, match := range literal.FindAllSubmatch(source, -1) {
			found++
			if _, err := regexp.Compile(string(match[1])); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if found == 0 {
		t.Error("found no format")
	}
}
