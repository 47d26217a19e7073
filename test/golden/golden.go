// Package golden compares generated text with committed files. `make snapshots` renews them.
package golden

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// Update is the flag that makes tests write the files.
var Update = flag.Bool("update", false, "rewrite snapshots and generated files")

// File fails unless a file holds the text.
func File(t testing.TB, path, text string) {
	t.Helper()
	if *Update {
		write(t, path, text)
	}
	if committed, _ := os.ReadFile(path); string(committed) != text { // a missing file differs too
		t.Errorf("%s is out of date; run `make snapshots` (-committed +now):\n%s", path, cmp.Diff(string(committed), text))
	}
}

// Promised keeps a list that may only grow: -update adds lines, and never removes one.
// A line that is gone fails the test, unless excused says that it lives on in another form.
func Promised(t testing.TB, path string, lines []string, excused func(line string) bool) {
	t.Helper()
	content, _ := os.ReadFile(path) // a missing file promises nothing
	promised := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' })
	for _, line := range promised {
		if !slices.Contains(lines, line) && (excused == nil || !excused(line)) {
			t.Errorf("%s promises this, and it is gone: %s", path, line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, lines))))
	File(t, path, strings.Join(all, "\n")+"\n")
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
