//go:build engine

package terraform_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

// BenchmarkCheck sets check beside init and validate.
func BenchmarkCheck(b *testing.B) {
	f := platform(b)
	f.run("drydock", "check", ".") // which builds it, and keeps the providers' schemas
	b.Run("check", func(b *testing.B) {
		for b.Loop() {
			f.check(".")
		}
	})
	b.Run("init and validate", func(b *testing.B) {
		for b.Loop() {
			f.mustRun("terraform", "init", "-backend=false")
			f.mustRun("terraform", "validate")
			synth.Must(b, os.RemoveAll(filepath.Join(f.dir, ".terraform")))
			synth.Must(b, os.Remove(filepath.Join(f.dir, ".terraform.lock.hcl")))
		}
	})
}
