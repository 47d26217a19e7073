//go:build engine

package engine_test

import (
	"path/filepath"
	"testing"

	"github.com/drydock/drydock/test/scan"
	"github.com/drydock/drydock/test/synth"
)

func TestScanners(t *testing.T) {
	dir := t.TempDir()
	for _, name := range synth.Examples(t) {
		scan.Copy(t, synth.Example(t, name).Dir, filepath.Join(dir, name))
	}
	for _, f := range append(scan.Trivy(t, dir), scan.Checkov(t, dir)...) {
		t.Log("F", f.Severity, f.Check, f.File[:2], f.Resource, "|", f.Title)
	}
}
