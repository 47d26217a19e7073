//go:build engine

package engine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/ops/pipeline"
	"github.com/drydock/drydock/test/synth"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	file := synth.Project(t, synth.ExampleText(t, "06-private")+"account: \"123456789012\"\niam: {path: /ci/}\n")
	platform, faults := config.Load(file)
	synth.Must(t, faults.Err())
	written, err := pipeline.Workflows{Platform: platform, Root: filepath.Dir(file), ConfigFile: file, Branch: "release/2", Version: "v1.0.0"}.Write()
	synth.Must(t, err)
	if out, err := exec.Command("actionlint", written...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	text, err := os.ReadFile(written[0])
	synth.Must(t, err)
	if !strings.Contains(string(text), "arn:aws:iam::123456789012:role/ci/sealed-eu-central-1-github-plan") || strings.Contains(string(text), "github-deploy") {
		t.Errorf("a pull request does not get the role that plans, and only that:\n%s", text)
	}
	synth.Must(t, os.WriteFile(written[0], []byte(strings.Replace(string(text), "github.token", "github.tokn", 1)), 0o600))
	if exec.Command("actionlint", written...).Run() == nil {
		t.Error("actionlint passes a wrong workflow too")
	}
}
