package chartdir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// folder writes pairs of name and content.
func folder(t *testing.T, pairs ...string) string {
	t.Helper()
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, files); err != nil {
		t.Fatal(err)
	}
	return dir
}

func chartWithLink(t *testing.T, target string) string {
	t.Helper()
	dir := folder(t, "Chart.yaml", "c")
	if err := os.Symlink(target, filepath.Join(dir, "templates")); err != nil {
		t.Fatal(err)
	}
	return dir
}

func digest(t *testing.T, chart string) string {
	t.Helper()
	digest, err := Digest(chart)
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

func TestDigestFollowsNamesAndContentsOnly(t *testing.T) {
	original := digest(t, folder(t, "Chart.yaml", "c", "templates/a", "1"))
	for name, test := range map[string]struct {
		chart string
		same  bool
	}{
		"a copy":           {folder(t, "Chart.yaml", "c", "templates/a", "1"), true},
		"a checkout":       {folder(t, "Chart.yaml", "c", "templates/a", "1", ".git/HEAD", "x", ".DS_Store", "x"), true},
		"a linked folder":  {chartWithLink(t, folder(t, "a", "1")), true},
		"an edit":          {folder(t, "Chart.yaml", "c", "templates/a", "2"), false},
		"a linked edit":    {chartWithLink(t, folder(t, "a", "2")), false},
		"a renamed file":   {folder(t, "Chart.yaml", "c", "templates/b", "1"), false},
		"a new empty file": {folder(t, "Chart.yaml", "c", "templates/a", "1", "b", ""), false},
	} {
		if same := digest(t, test.chart) == original; same != test.same {
			t.Errorf("%s: same digest = %t", name, same)
		}
	}
}

func TestDigestOfAnArchive(t *testing.T) {
	of := func(pairs ...string) string { return digest(t, filepath.Join(folder(t, pairs...), "a.tgz")) }
	if original := of("a.tgz", "1"); original == of("a.tgz", "2") || original != of("a.tgz", "1", "neighbour", "x") {
		t.Error("the digest must follow the archive, and nothing beside it")
	}
}

func TestDigestRefuses(t *testing.T) {
	dir := folder(t, "notes.txt", "")
	for chart, want := range map[string]string{
		dir:                             "has no Chart.yaml",
		filepath.Join(dir, "missing"):   "does not exist",
		filepath.Join(dir, "notes.txt"): "neither a folder nor a .tgz",
		chartWithLink(t, "."):           "links form a loop",
		chartWithLink(t, "missing"):     "cannot be read",
		chartWithLink(t, os.DevNull):    "not a regular file",
	} {
		if _, err := Digest(chart); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
