//go:build engine

package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/terraform/engine"
	"github.com/drydock/drydock/test/synth"
)

// The engines' diagnostics have no codes, so this holds each match on their wording against both.
func TestBothEnginesAreUnderstood(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w workspace) {
		dir, e := w.dir, engine.Engine{Program: w.engine, Env: os.Environ()}
		plan := func(state, text string) error {
			text = "terraform {\n backend \"local\" { path = \"" + state + "\" }\n}\n" + text
			synth.Must(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(text), 0o600))
			full, err := e.Plan(t.Context(), dir, "plan")
			if (full == nil) != (err != nil && !engine.IsProtected(err)) {
				t.Errorf("the plan is %v, with %v", full, err)
			}
			return err
		}
		follow := func(subcommand, argument string) (*engine.Progress, error) {
			return engine.Follow(t.Context(), e.Command(dir, subcommand, argument), engine.Detached, func(*engine.Progress, []engine.Event) {})
		}
		const kept = "resource \"terraform_data\" \"kept\" {\n triggers_replace = 1\n lifecycle { prevent_destroy = true }\n}\n" +
			"output \"zones\" { value = {a = 1} }\n"

		synth.Must(t, plan("first.tfstate", kept)) // in a folder that is not initialised
		if _, err := follow("plan", "-detailed-exitcode"); err == nil || !strings.Contains(err.Error(), "terraform_data.kept: Plan to create") {
			t.Errorf("a plan with changes gives %v", err)
		}
		progress, err := follow("apply", "plan")
		if err != nil || progress.String() != "1 done" || progress.Summary != "1 added, 0 changed, 0 destroyed" {
			t.Fatalf("the apply gives %+v, %v", progress, err)
		}
		if err := plan("first.tfstate", strings.Replace(kept, "= 1", "= 2", 1)); !engine.IsProtected(err) || engine.LacksOutput(err) {
			t.Errorf("a protected replacement gives %v", err)
		}

		const reader = "data \"terraform_remote_state\" \"first\" {\n backend = \"local\"\n config = {path = \"first.tfstate\"}\n}\n"
		for _, missing := range []string{"subnets", `zones["b"]`} { // with another backend
			err := plan("second.tfstate", reader+"output \"read\" { value = data.terraform_remote_state.first.outputs."+missing+" }\n")
			if !engine.LacksOutput(err) || engine.IsProtected(err) {
				t.Errorf("reading %s gives %v", missing, err)
			}
		}

		synth.Must(t, plan("second.tfstate", "resource \"local_file\" \"wrong\" {\n filename = \"main.tf/inside\"\n content = \"secret\"\n}\n")) // with a new provider
		if _, err := follow("apply", "plan"); err == nil || !strings.HasPrefix(err.Error(), "  local_file.wrong: ") || strings.Contains(err.Error(), "secret") {
			t.Errorf("a failed apply gives %v", err)
		}
	})
}
