package constructs

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/valuepath"
	"github.com/drydock/drydock/internal/synth/tftext"
	"github.com/drydock/drydock/internal/synth/yamltext"
)

// plain returns a copy in encoding/json's own types, with numbers as floats.
func (v Values) plain(faults *fault.List, path fault.Path) map[string]any {
	tree := map[string]any{}
	text, err := json.Marshal(v)
	if err != nil {
		faults.Add(path, "", "cannot be written out ("+err.Error()+")", "use only text, finite numbers, booleans, lists and maps")
	} else if v != nil {
		_ = json.Unmarshal(text, &tree) // it has just been encoded
	}
	return tree
}

// withAt returns a copy that has each text at its path. Faults are under the path.
func (v Values) withAt(texts map[string]string) (_ Values, faults fault.List) {
	tree := map[string]any{}
	if text, err := json.Marshal(v); err == nil && v != nil { // check reports the error
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&tree)
	}
	for _, path := range valuepath.Sorted(texts) {
		if err := valuepath.Set(tree, path, texts[path]); err != nil {
			faults.Add(fault.At(path), path, err.Error(), valuepath.Remedy)
		}
	}
	return tree, faults
}

func checkTokens(faults *fault.List, path fault.Path, tokens map[string]string) {
	for _, key := range valuepath.Sorted(tokens) {
		if !tftext.IsOneToken(tokens[key]) {
			faults.Add(append(slices.Clip(path), key), tokens[key], "is not one token", "give a token alone, and put any text among the plain values")
		}
	}
}

// template returns the values as YAML for Terraform, which hides all of it. Each of the
// tokens is written as JSON, so that it keeps its type and no text of its breaks the YAML.
func (v Values) template(tokens ...string) *[]*string {
	text := tftext.Escape(yamltext.Must(v))
	for _, token := range tokens {
		text = strings.ReplaceAll(text, `"`+token+`"`, "${jsonencode("+token+")}")
	}
	return &[]*string{new(text + sensitiveComment)}
}
