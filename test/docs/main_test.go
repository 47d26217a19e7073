// Package docs_test writes the reference and the schema from the code, and checks the manual against it.
package docs_test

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
