package scan

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// mapArguments are the arguments whose object is a value, and no nested block.
var mapArguments = []string{"//", "tags", "labels", "annotations", "parameters", "data", "capacity", "volume_attributes", "requests", "limits", "environment", "input"}

// Copy puts an output folder's stacks into dir, each as <stack>/cdk.tf.json, in a form that means the same to Terraform and that the scanners read whole:
// Trivy sees a nested block only if it is written as a list, and Checkov fails on import blocks and on required_version.
func Copy(t testing.TB, outDir, dir string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(outDir, "stacks", "*", "cdk.tf.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("%s holds no stack", outDir)
	}
	for _, file := range files {
		var stack struct {
			Provider json.RawMessage                      `json:"provider,omitempty"`
			Locals   json.RawMessage                      `json:"locals,omitempty"`
			Data     json.RawMessage                      `json:"data,omitempty"`
			Resource map[string]map[string]map[string]any `json:"resource,omitempty"`
		}
		content, err := os.ReadFile(file)
		must(t, err)
		must(t, json.Unmarshal(content, &stack))
		for _, resources := range stack.Resource {
			for _, body := range resources {
				listBlocks(body)
			}
		}
		content, err = json.MarshalIndent(stack, "", "  ")
		must(t, err)
		target := filepath.Join(dir, filepath.Base(filepath.Dir(file)))
		must(t, os.MkdirAll(target, 0o755))
		must(t, os.WriteFile(filepath.Join(target, "cdk.tf.json"), content, 0o644))
	}
}

func listBlocks(body map[string]any) {
	for key, value := range body {
		if _, isObject := value.(map[string]any); isObject && !slices.Contains(mapArguments, key) {
			body[key] = []any{value}
		}
		items, _ := body[key].([]any)
		for _, item := range items {
			if block, isBlock := item.(map[string]any); isBlock {
				listBlocks(block)
			}
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
