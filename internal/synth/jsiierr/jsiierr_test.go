package jsiierr

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/constructs-go/constructs/v10"
)

func run(do func() error) (err error) {
	defer Recover(&err)
	return do()
}

func TestAnErrorIsLeftAlone(t *testing.T) {
	if err := run(func() error { return io.EOF }); !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyFramesAreDropped(t *testing.T) {
	err := run(func() error {
		panic("Error: no zones\n  at least one is needed\n\n    at new Node (lib/construct.js:52:19)\n    at lib/program.js:1:2\n    at Array.map (<anonymous>)\n")
	})
	if want := "Error: no zones\nat least one is needed"; err == nil || err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestABugSaysWhereItIs(t *testing.T) {
	err := run(func() error {
		var missing *error
		return *missing
	})
	want := regexp.MustCompile(`^a bug in jsiierr\.TestABugSaysWhereItIs\.func1 \(jsiierr_test\.go:\d+\): .*nil pointer`)
	if err == nil || !want.MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

// jsii looks for Node before any test starts, so this one runs again in a process without it.
func TestMissingNode(t *testing.T) {
	if os.Getenv("PATH") != "" {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestMissingNode$")
		again.Env = []string{"TMPDIR=" + t.TempDir()}
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	err := run(func() error {
		constructs.NewRootConstruct(new("root"))
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "install Node.js") {
		t.Errorf("got %v", err)
	}
}
