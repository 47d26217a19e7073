//go:build engine && rehearsal

package engine_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/test/synth"
)

// Importers who use the archived prebuilt bindings are held to these providers.
func TestSnapshotsValidateOnArchivedProviders(t *testing.T) {
	box, err := tools.Ensure(t.Context(), tools.Compat)
	synth.Must(t, err)
	t.Setenv("TF_CLI_CONFIG_FILE", box.Mirror())
	w := workspace{t, "terraform", t.TempDir()}
	validateSnapshots(t, w, "update_strategy") // which the constructs leave out beside such bindings; the snapshots are made with ours
	used := w.run("version")
	for _, provider := range []string{"aws v6.25.0", "kubernetes v2.38.0", "helm v3.1.1"} {
		if !strings.Contains(used, provider) {
			t.Errorf("it did not use %s:\n%s", provider, used)
		}
	}
}
