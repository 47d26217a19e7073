//go:build engine

// Package engine_test runs what Drydock emits through Terraform and OpenTofu.
// `make test` puts them on PATH, with the provider mirror.
package engine_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

type object = map[string]any

// workspace is a root module under one engine.
type workspace struct {
	t           *testing.T
	engine, dir string
}

func onBothEngines(t *testing.T, test func(*testing.T, workspace)) {
	if os.Getenv("TF_CLI_CONFIG_FILE") == "" {
		t.Fatal("the provider mirror is not set up; run these tests with `make test`")
	}
	for _, engine := range []string{"terraform", "tofu"} {
		t.Run(engine, func(t *testing.T) { test(t, workspace{t, engine, t.TempDir()}) })
	}
}

func (w workspace) write(name string, content object) {
	w.t.Helper()
	text, err := json.Marshal(content)
	synth.Must(w.t, err)
	file := filepath.Join(w.dir, name)
	synth.Must(w.t, os.MkdirAll(filepath.Dir(file), 0o755))
	synth.Must(w.t, os.WriteFile(file, text, 0o644))
}

func (w workspace) try(args ...string) (stdout, stderr string, err error) {
	command := exec.Command(w.engine, append(args, "-no-color")...)
	var errors strings.Builder
	command.Dir, command.Stderr = w.dir, &errors
	command.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1", "AWS_EC2_METADATA_DISABLED=true")
	output, err := command.Output()
	return string(output), errors.String(), err
}

func (w workspace) run(args ...string) string {
	w.t.Helper()
	stdout, stderr, err := w.try(args...)
	if err != nil {
		w.t.Fatalf("%s %v: %v\n%s%s", w.engine, args, err, stdout, stderr)
	}
	return stdout
}

// evaluate applies the module with one more output, and decodes that output's value.
func evaluate[T any](w workspace, module object, expression any) (value T) {
	w.t.Helper()
	module["output"] = object{"result": object{"value": expression}}
	w.write("main.tf.json", module)
	w.run("apply", "-auto-approve")
	var outputs struct{ Result struct{ Value *T } }
	outputs.Result.Value = &value
	synth.Must(w.t, json.Unmarshal([]byte(w.run("output", "-json")), &outputs))
	return value
}

func raw(block synth.Block) json.RawMessage { return json.RawMessage(block.JSON()) }
