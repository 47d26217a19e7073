//go:build engine

package tftext

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"
)

func TestTextSurvivesCdktfAndTheEngine(t *testing.T) {
	outdir := t.TempDir()
	app := cdktf.NewApp(&cdktf.AppConfig{Outdir: &outdir})
	stack := cdktf.NewTerraformStack(app, new("text"))
	state := filepath.Join(outdir, "state.json")
	cdktf.NewLocalBackend(stack, &cdktf.LocalBackendConfig{Path: &state})
	live := *cdktf.NewTerraformLocal(stack, new("live"), "LIVE").AsString()
	var templates, want []string
	for _, text := range hostileTexts(300) {
		templates = append(templates, Escape(text), Escape(text+live+text))
		want = append(want, text, text+"LIVE"+text)
	}
	cdktf.NewTerraformOutput(stack, new("texts"), &cdktf.TerraformOutputConfig{Value: templates})
	app.Synth()

	for _, args := range [][]string{{"init", "-input=false"}, {"apply", "-auto-approve"}} {
		engine := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("TERRAFORM_BINARY_NAME"), "terraform"), args...)
		engine.Dir = filepath.Join(outdir, "stacks", "text")
		engine.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
		if output, err := engine.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", args[0], err, output)
		}
	}
	content, err := os.ReadFile(state)
	if err != nil {
		t.Fatal(err)
	}
	var result struct {
		Outputs map[string]struct{ Value []string }
	}
	if err := json.Unmarshal(content, &result); err != nil {
		t.Fatal(err)
	}
	got := result.Outputs["texts"].Value
	if len(got) != len(want) {
		t.Fatalf("got %d texts, want %d", len(got), len(want))
	}
	for i := range want {
		if got[i] != want[i] {
			t.Errorf("%q came out as %q", want[i], got[i])
		}
	}
}
