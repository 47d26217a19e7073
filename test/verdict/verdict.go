// Package verdict compares faults with what a test expects of them.
package verdict

import (
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/fault"
)

// Expect takes "" for no fault. Otherwise it wants one fault, and takes its severity, a space, and parts of its text joined by " … ".
func Expect(t *testing.T, name string, faults fault.List, want string) {
	t.Helper()
	if want == "" {
		if len(faults) > 0 {
			t.Errorf("%s: got %v, want nothing", name, faults)
		}
		return
	}
	severity, parts, _ := strings.Cut(want, " ")
	matches := len(faults) == 1 && faults[0].Warning == (severity == "warning")
	for part := range strings.SplitSeq(parts, " … ") {
		matches = matches && strings.Contains(faults[0].String(), part)
	}
	if !matches {
		t.Errorf("%s: got %v, want one %s", name, faults, want)
	}
}

// YAML returns a document in the types of encoding/json.
func YAML(t *testing.T, text string) (plain any) {
	t.Helper()
	if err := yaml.Unmarshal([]byte(text), &plain); err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return plain
}
