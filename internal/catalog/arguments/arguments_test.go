package arguments

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// An override of a type that the table lacks would go unchecked.
func TestTheTableHasEveryTypeInTheSnapshots(t *testing.T) {
	examples, _ := filepath.Glob("../../../__snapshots__/*/*.json")
	alone, _ := filepath.Glob("../../../__snapshots__/constructs/*/*.json")
	seen := 0
	for _, file := range append(examples, alone...) {
		var stack struct{ Resource map[string]json.RawMessage }
		text, err := os.ReadFile(file)
		if err != nil || json.Unmarshal(text, &stack) != nil {
			t.Fatalf("cannot read %s: %v", file, err)
		}
		for resourceType := range stack.Resource {
			if seen++; resourceType != "terraform_data" && !Knows(resourceType) {
				t.Errorf("%s has %s; run `make arguments`", file, resourceType)
			}
		}
	}
	if seen == 0 {
		t.Error("found no snapshot")
	}
}
