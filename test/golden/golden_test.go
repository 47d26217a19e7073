package golden

import (
	"os"
	"path/filepath"
	"testing"
)

type recorder struct {
	testing.TB
	failed bool
}

func (r *recorder) Errorf(string, ...any) { r.failed = true }

func TestAPromiseSurvivesAnUpdate(t *testing.T) {
	*Update = true
	file := filepath.Join(t.TempDir(), "promised.txt")
	Promised(t, file, []string{"b", "a"}, nil)

	broken := &recorder{TB: t}
	Promised(broken, file, []string{"a", "c"}, nil)
	if content, _ := os.ReadFile(file); !broken.failed || string(content) != "a\nb\nc\n" {
		t.Errorf("dropping b: failed is %v, and the file holds %q", broken.failed, content)
	}
	Promised(t, file, []string{"a", "c"}, func(line string) bool { return line == "b" })
}
