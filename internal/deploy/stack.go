package deploy

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/drydock/drydock/internal/app"
)

// stackJSON is the part of a cdk.tf.json that a deploy needs.
type stackJSON struct {
	Output map[string]json.RawMessage
	// Resource is keyed by type, then by name.
	Resource map[string]map[string]struct {
		ForceDestroy bool `json:"force_destroy"`
		Lifecycle    struct {
			PreventDestroy bool `json:"prevent_destroy"`
		}
	}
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
