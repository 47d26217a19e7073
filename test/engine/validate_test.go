//go:build engine

package engine_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func TestSnapshotsValidate(t *testing.T) {
	onBothEngines(t, func(t *testing.T, w workspace) { validateSnapshots(t, w) })
}

// Each snapshot is a module of one root, since the engines spend most of
// their time hashing the AWS provider, which they then do only once.
func validateSnapshots(t *testing.T, w workspace, lacking ...string) {
	examples, _ := filepath.Glob(synth.Root("__snapshots__", "[0-9]*", "*.json"))
	constructs, _ := filepath.Glob(synth.Root("__snapshots__", "constructs", "*", "*.json"))
	importer, _ := filepath.Glob(synth.Root("examples", "importer", "__snapshots__", "*.json"))
	if len(examples) == 0 || len(constructs) == 0 || len(importer) == 0 {
		t.Fatal("there are no snapshots")
	}
	modules := object{}
	add := func(name string, content []byte) {
		var stack object
		synth.Must(t, json.Unmarshal(content, &stack))
		delete(stack["terraform"].(object), "backend") // only a root has one; the rehearsals use both kinds
		delete(stack, "import")                        // likewise; the adoption tests run these
		calls, _ := stack["module"].(object)
		for _, call := range calls {
			call.(object)["source"] = synth.Root("examples", "10-environments", "terraform", "reports") // the only module in a snapshot
		}
		w.write(name+"/cdk.tf.json", stack)
		modules[name] = object{"source": "./" + name}
	}
	for _, file := range slices.Concat(examples, constructs, importer) {
		content, err := os.ReadFile(file)
		synth.Must(t, err)
		add("of-"+filepath.Base(filepath.Dir(file))+"-"+strings.TrimSuffix(filepath.Base(file), ".json"), content)
	}
	// One fault that only a provider can see shows that the modules are looked into.
	add("broken", []byte(`{"terraform": {}, "resource": {"aws_vpc": {"broken": {"cidr_block": "not a range"}}}}`))
	w.write("main.tf.json", object{"module": modules})
	w.run("init")

	stdout, stderr, _ := w.try("validate", "-json")
	var report struct {
		Diagnostics []struct {
			Severity, Summary, Detail string
			Range                     struct{ Filename string }
		}
	}
	if err := json.Unmarshal([]byte(stdout), &report); err != nil {
		t.Fatalf("%v\n%s%s", err, stdout, stderr)
	}
	sawBroken := false
	for _, d := range report.Diagnostics {
		switch {
		case strings.HasPrefix(d.Range.Filename, "broken/"):
			sawBroken = true
		case d.Summary == "Redundant empty provider block": // said of modules only
		case slices.ContainsFunc(lacking, func(argument string) bool { return strings.Contains(d.Detail, `is named "`+argument+`"`) }):
		default:
			t.Errorf("%s: %s: %s: %s", d.Range.Filename, d.Severity, d.Summary, d.Detail)
		}
	}
	if !sawBroken {
		t.Error("the broken module passed")
	}
}
