// Package snapshot tests a cdktf app against committed copies of its output.
//
// It reads the files that app.Synth() writes, because cdktf's own Testing_Synth
// skips the step that wires stacks together.
package snapshot

import (
	"testing"

	files "github.com/drydock/drydock/internal/synth/snapshot"
)

// Match fails the test unless dir holds the stacks of the output folder outDir:
// each as <stack>.json, with its scripts, policies and chart values decoded beside it.
// A changed, missing or stale file is a failure.
//
// With update it first replaces all that dir holds, so give it a folder of its own.
func Match(t testing.TB, outDir, dir string, update bool) {
	t.Helper()
	now, err := files.Take(outDir)
	if err == nil && update {
		err = now.Write(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	committed, err := files.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, difference := range now.Differences(committed) {
		t.Errorf("%s: %s", dir, difference)
	}
}
