//go:build table

package table_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/scan"
	"github.com/drydock/drydock/test/synth"
)

// validate runs `terraform validate` on every stack under outputs. They are modules of one root, so that the providers start once.
func validate(t *testing.T, outputs string) (findings []scan.Finding) {
	root, modules, seen := t.TempDir(), map[string]map[string]string{}, map[string]bool{}
	write := func(file string, content any) {
		text, err := json.Marshal(content)
		synth.Must(t, err)
		synth.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, file)), 0o755))
		synth.Must(t, os.WriteFile(filepath.Join(root, file), text, 0o644))
	}
	files, err := filepath.Glob(filepath.Join(outputs, "*", "stacks", "*", "cdk.tf.json"))
	synth.Must(t, err)
	// The good platforms come first, so a stack that a mistake leaves alone is validated only as theirs.
	for _, ofRows := range []bool{false, true} {
		for _, file := range files {
			parts := strings.Split(strings.TrimPrefix(file, outputs+"/"), "/")
			content, err := os.ReadFile(file)
			synth.Must(t, err)
			var stack map[string]any
			synth.Must(t, json.Unmarshal(content, &stack))
			delete(stack["terraform"].(map[string]any), "backend") // only a root has these
			delete(stack, "import")
			text, err := json.Marshal(stack)
			synth.Must(t, err)
			if strings.HasPrefix(parts[0], "row-") == ofRows && !seen[string(text)] {
				seen[string(text)] = true
				write(parts[0]+"/"+parts[2]+"/cdk.tf.json", stack)
				modules[parts[0]+"-"+parts[2]] = map[string]string{"source": "./" + parts[0] + "/" + parts[2]}
			}
		}
	}
	write("control/cdk.tf.json", json.RawMessage(`{"resource": {"aws_vpc": {"broken": {"cidr_block": "not a range"}}}}`))
	modules["control"] = map[string]string{"source": "./control"}
	write("main.tf.json", map[string]any{"module": modules})
	if output, err := exec.Command("terraform", "-chdir="+root, "init", "-no-color").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	output, _ := exec.Command("terraform", "-chdir="+root, "validate", "-json").Output() // the control makes it fail
	var report struct {
		Diagnostics []struct {
			Severity, Summary string
			Range             struct{ Filename string }
		}
	}
	synth.Must(t, json.Unmarshal(output, &report))
	sawControl := false
	for _, d := range report.Diagnostics {
		switch file := d.Range.Filename; {
		case d.Severity != "error":
		case strings.HasPrefix(file, "control/"):
			sawControl = true
		case strings.HasPrefix(file, "row-"):
			t.Logf("%s: %s", file, d.Summary)
			findings = append(findings, scan.Finding{File: file, Check: "yes"})
		default:
			t.Errorf("%s: %s", file, d.Summary)
		}
	}
	if !sawControl {
		t.Fatalf("validate passed the control:\n%s", output)
	}
	return findings
}
