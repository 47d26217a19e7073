package check_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// A pattern is compiled on first use, where a bad one would panic at a user.
func TestEveryFormatCompiles(t *testing.T) {
	literal, found := regexp.MustCompile("NewFormat\\(`([^`]*)`,"), 0
	for _, glob := range []string{"../../*/*.go", "../*/*.go"} {
		files, _ := filepath.Glob(glob) // fails only for a malformed glob
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, match := range literal.FindAllSubmatch(source, -1) {
				found++
				if _, err := regexp.Compile(string(match[1])); err != nil {
					t.Errorf("%s: %v", file, err)
				}
			}
		}
	}
	if found == 0 {
		t.Error("found no format")
	}
}
