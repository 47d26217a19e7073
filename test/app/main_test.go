// Package app_test runs the cdktf app as the CLI does.
package app_test

import (
	"log"
	"os"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) {
	if err := os.Chdir(synth.Root()); err != nil {
		log.Fatal(err)
	}
	synth.Main(m)
}
