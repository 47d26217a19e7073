package evaluate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// output is one in a state file.
type output struct {
	Value json.RawMessage `json:"value"`
	Type  json.RawMessage `json:"type"`
}

var outputRead = regexp.MustCompile(`\boutputs(?:\.([\w-]+)|\[\\?"([\w-]+))`)

// redirectRemoteState gives every terraform_remote_state one local file. It holds the
// outputs of the earlier root modules, and a stand-in for each other one that the code reads.
func (s *session) redirectRemoteState(code *rootmodule.Copy, scratch string) error {
	file, outputs := filepath.Join(scratch, "remote.json"), map[string]output{}
	for _, folder := range code.Folders {
		for _, match := range outputRead.FindAllSubmatch(folder.Text(), -1) {
			name := string(match[1]) + string(match[2])
			outputs[name] = s.standInOutput(name)
		}
		for _, data := range folder.Resources() {
			if data.Labels[0] != "terraform_remote_state" {
				continue
			}
			data.Remove("workspace")
			if backend := data.Attribute("backend"); backend != nil {
				backend.Replace(rootmodule.Quote("local"))
			}
			if config := data.Attribute("config"); config != nil {
				config.Replace("{ path = " + rootmodule.Quote(file) + " }")
			}
		}
	}
	for name, earlier := range s.outputs {
		if len(earlier) == 1 { // or which is meant would be a guess
			outputs[name] = earlier[0]
		}
	}
	state, err := json.Marshal(struct {
		Version int               `json:"version"`
		Outputs map[string]output `json:"outputs"`
	}{4, outputs})
	if err != nil {
		return err
	}
	return os.WriteFile(file, state, 0o600)
}

// standInOutput goes by the name for the shape, which no rule judges: all that it holds is unknown.
func (s *session) standInOutput(name string) output {
	token := func() string { return `"` + s.ledger.Token() + `"` }
	switch {
	case strings.HasSuffix(name, "tags"):
		return output{[]byte(`{}`), []byte(`["map","string"]`)}
	case strings.HasSuffix(name, "s") && !strings.HasSuffix(name, "ss"):
		return output{[]byte("[" + token() + "," + token() + "," + token() + "]"), []byte(`["list","string"]`)}
	default:
		return output{[]byte(token()), []byte(`"string"`)}
	}
}
