package addon_test

import (
	"encoding/json"
	"testing"

	_ "github.com/drydock/drydock/constructs" // which registers the descriptors
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/test/golden"
)

func TestCatalog(t *testing.T) {
	text, err := json.MarshalIndent(installer.Descriptors(), "", "  ")
	if err != nil {
		t.Fatal(err)
	}
	golden.File(t, "catalog.json", string(text)+"\n")
}
