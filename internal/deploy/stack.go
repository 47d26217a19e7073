package deploy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/drydock/drydock/internal/app"
)

// stackJSON is the part of a cdk.tf.json that a deploy needs.
type stackJSON struct {
	Terraform      struct{ Backend backend }
	Moved, Removed []struct{ From string }
	Output         map[string]json.RawMessage
	// Resource is keyed by type, then by name.
	Resource map[string]map[string]struct {
		ForceDestroy bool `json:"force_destroy"`
		// Raw, because it is not text on every type of resource.
		Version   json.RawMessage
		Lifecycle struct {
			PreventDestroy bool `json:"prevent_destroy"`
		}
	}
}

// letsGo reports whether a moved or removed block accounts for a resource that is not in the stack.
func (s stackJSON) letsGo(address string) bool {
	return slices.ContainsFunc(slices.Concat(s.Moved, s.Removed), func(block struct{ From string }) bool { return block.From == address })
}

func readStack(stack app.Stack) (synthesized stackJSON, err error) {
	file := filepath.Join(stack.Dir, "cdk.tf.json")
	text, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text, &synthesized)
	}
	if err != nil {
		return synthesized, fmt.Errorf("cannot read %s: %w; run this again to synthesize it anew", file, err)
	}
	return synthesized, nil
}
