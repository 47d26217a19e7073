//go:build engine

package engine_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/test/synth"
)

func TestExportsHookRunsForEachLinkThatGoes(t *testing.T) {
	module := func(section string, fill func(cdktf.TerraformStack)) object {
		stack := synth.Constructs(t, func(stack cdktf.TerraformStack) error {
			fill(stack)
			return nil
		}).Stack("stack")
		return object{section: raw(stack.At(section))}
	}
	linked := func(links map[string]string) object {
		return module("resource", func(stack cdktf.TerraformStack) { hook.NewExports(stack, "exports", hook.Exports{}, links) })
	}
	steps := []struct {
		why    string
		module object
		ranFor string
	}{
		{"the first link", linked(map[string]string{"a": "dra-1"}), ""},
		{"another", linked(map[string]string{"a": "dra-1", "b": "dra-2"}), ""},
		{"a replaced link", linked(map[string]string{"a": "dra-3", "b": "dra-2"}), "dra-1"},
		{"a removed link", linked(map[string]string{"a": "dra-3"}), "dra-2"},
		{"removing the last", linked(map[string]string{}), "dra-3"},
		{"a link again", linked(map[string]string{"a": "dra-4"}), ""},
		{"retirement", module("removed", func(stack cdktf.TerraformStack) { hook.Removed[hook.Exports](stack, "terraform_data.exports") }), "dra-4"},
	}
	onBothEngines(t, func(t *testing.T, w workspace) {
		program, runs := filepath.Join(w.dir, "drydock"), filepath.Join(w.dir, "runs")
		synth.Must(t, os.WriteFile(program, []byte("#!/bin/sh\necho \"$DRYDOCK_HOOK\" | grep -o 'dra-[0-9]' >>runs\n"), 0o755))
		t.Setenv("DRYDOCK_BIN", program)
		for _, step := range steps {
			synth.Must(t, os.WriteFile(runs, nil, 0o600))
			w.write("main.tf.json", step.module)
			w.run("apply", "-auto-approve")
			ran, err := os.ReadFile(runs)
			if got := strings.TrimSpace(string(ran)); err != nil || got != step.ranFor {
				t.Errorf("after %s the hook ran for %q, not %q: %v", step.why, got, step.ranFor, err)
			}
		}
	})
}
