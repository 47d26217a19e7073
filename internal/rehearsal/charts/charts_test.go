package charts_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/drydock/drydock/internal/rehearsal/charts"
)

func TestSwapChangesOnlyWhereChartsComeFrom(t *testing.T) {
	const stack = `{"output": {"o": {"value": 12345678901234567890}}, "resource": {"aws_vpc": {"v": {"version": "<1>"}}, "helm_release": {
		"a": {"name": "local", "chart": "./assets/a"},
		"b": {"name": "copied", "values": ["x: $${y}"], %s},
		"c": {"name": "absent", %s}}}}`
	dir, work := t.TempDir(), t.TempDir()
	file := filepath.Join(dir, "cdk.tf.json")
	before := fmt.Sprintf(stack, `"chart": "oci://example.invalid/x/base", "version": "1.0.0"`, `"chart": "gateway", "repository": "https://example.invalid", "version": "2.0.0"`)
	if err := os.WriteFile(file, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(dir, "base"), 0o755); err != nil {
		t.Fatal(err)
	}

	supplier := &charts.Supplier{Dir: dir, WorkDir: work}
	if err := supplier.Swap(t.Context(), dir); err != nil {
		t.Fatal(err)
	}

	after, _ := os.ReadFile(file)
	want := fmt.Sprintf(stack, `"chart": "`+dir+`/base"`, `"chart": "`+work+`/c"`)
	if diff := cmp.Diff(decode(t, want), decode(t, string(after))); diff != "" {
		t.Error(diff)
	}
	if placeholder, _ := os.ReadFile(filepath.Join(work, "c", "Chart.yaml")); !strings.Contains(string(placeholder), `version: "2.0.0"`) {
		t.Errorf("the placeholder is %q", placeholder)
	}
	rendered := map[string]bool{}
	for _, supply := range supplier.Supplies() {
		rendered[supply.Release] = supply.Rendered
	}
	if diff := cmp.Diff(map[string]bool{"local": true, "copied": true, "absent": false}, rendered); diff != "" {
		t.Error(diff)
	}
}

func decode(t *testing.T, text string) (value map[string]any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}
