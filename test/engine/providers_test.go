//go:build engine

package engine_test

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/engine"
	"github.com/drydock/drydock/test/filetree"
	"github.com/drydock/drydock/test/synth"
)

func TestAProviderOfTheUsersMirrorIsInstalledAndStaysLocked(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w workspace) {
		box, err := tools.Ensure(t.Context(), tools.Deploy)
		synth.Must(t, err)
		local, err := box.Provider(t.Context(), "local")
		synth.Must(t, err)
		files := filetree.Files{"mine.tfrc": `provider_installation { filesystem_mirror { path = "@ROOT@/mirror" } }`}
		for _, version := range []string{"mirror/acme.example/acme/local/1.0.0", "later/1.1.0"} {
			files[version+"/"+runtime.GOOS+"_"+runtime.GOARCH+"/terraform-provider-local"] = "#!/bin/sh\nexec '" + local + "'\n"
		}
		own := filetree.Write(t, files)
		t.Setenv("TF_CLI_CONFIG_FILE", own+"/mine.tfrc")
		e := engine.Engine{Program: w.engine, Env: box.Env()}
		w.write("main.tf.json", object{"terraform": object{"required_providers": object{
			"theirs": object{"source": "acme.example/acme/local"}, "local": object{"source": "hashicorp/local"},
		}}})
		plansWith := func(version string) {
			t.Helper()
			synth.Must(t, os.RemoveAll(w.dir+"/.terraform"))
			_, err := e.Plan(t.Context(), w.dir, "plan")
			synth.Must(t, err)
			if lock, _ := os.ReadFile(w.dir + "/.terraform.lock.hcl"); !strings.Contains(string(lock), `"`+version+`"`) {
				t.Errorf("the lock file lacks %s:\n%s", version, lock)
			}
		}
		plansWith("1.0.0")
		synth.Must(t, os.Rename(own+"/later/1.1.0", own+"/mirror/acme.example/acme/local/1.1.0"))
		plansWith("1.0.0")
		synth.Must(t, os.RemoveAll(own+"/mirror/acme.example/acme/local/1.0.0"))
		plansWith("1.1.0")
	})
}
