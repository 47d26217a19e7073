//go:build engine

package engine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	drydock "github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/test/synth"
)

func TestHookRunsOnDestroyAndRetirementOnly(t *testing.T) {
	const profile = `it's "$(id)" ${x} %{y}`
	deployed := func(endpoint string) object {
		stack := synth.Constructs(t, func(stack cdktf.TerraformStack) error {
			_, err := drydock.NewLoadBalancerWait(stack, "load-balancers", drydock.LoadBalancerWaitProps{
				Cluster:     drydock.Cluster{Name: "demo", Region: "us-west-2", Endpoint: endpoint, CertificateAuthority: "Q0E="},
				Credentials: drydock.Credentials{Profile: profile},
			})
			return err
		}).Stack("stack")
		return object{"resource": raw(stack.At("resource"))}
	}
	retired := synth.Platform(t, "name: demo\nregion: us-west-2\nnetwork: {zones: [us-west-2a]}\nretire: [addons]").Stack("addons")

	onBothEngines(t, func(t *testing.T, w workspace) {
		program := filepath.Join(w.dir, "drydock")
		synth.Must(t, os.WriteFile(program, []byte("#!/bin/sh\nprintf '%s\\n' \"$DRYDOCK_HOOK\" >>runs\n"), 0o755))
		t.Setenv("DRYDOCK_BIN", program)
		step := func(module object, verb, wantEndpoints string) {
			t.Helper()
			w.write("main.tf.json", module)
			w.run(verb, "-auto-approve")
			runs, _ := os.ReadFile(filepath.Join(w.dir, "runs")) // missing until the first
			var endpoints []string
			for line := range strings.Lines(string(runs)) {
				var input hook.Wait
				synth.Must(t, json.Unmarshal([]byte(line), &input))
				if endpoints = append(endpoints, input.Endpoint); input.Profile != profile || input.TimeoutSeconds != 600 {
					t.Errorf("the hook was told %s", line)
				}
			}
			if got := strings.Join(endpoints, " "); got != wantEndpoints {
				t.Fatalf("after %s the hook has run for %q, want %q", verb, got, wantEndpoints)
			}
		}
		step(deployed("first"), "apply", "")
		step(deployed("second"), "apply", "")
		step(deployed("second"), "destroy", "second")
		step(deployed("third"), "apply", "second")
		for range 2 {
			step(object{"removed": raw(retired.At("removed"))}, "apply", "second third")
		}
	})
}
