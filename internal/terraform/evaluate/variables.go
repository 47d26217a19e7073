package evaluate

import (
	"encoding/json"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// variableFlags passes on, of the earlier outputs that share a name, the last.
func (s *session) variableFlags(code *rootmodule.Copy, scratch string) ([]string, error) {
	earlier := map[string]json.RawMessage{}
	for name, outputs := range s.outputs {
		earlier[name] = outputs[len(outputs)-1].Value
	}
	return s.Flags(code, earlier, scratch)
}
