// Package kubefile reads values files and manifests with the library that Helm and kubectl use, and so to the same effect.
package kubefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/textfile"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const maxFileBytes = 16 << 20

// Document is one map of a file.
type Document struct {
	File    string
	Line    int
	Content map[string]any
}

// Fault is a mistake in the document.
func (d Document) Fault(value, problem, remedy string) fault.Fault {
	return fault.Fault{File: d.File, Line: d.Line, Value: value, Problem: problem, Remedy: remedy}
}

// Documents returns those of a file that are not empty. A fault with no file of its own is one of the path.
func Documents(file string) ([]Document, fault.List) {
	content, problem := read(file)
	if problem != "" {
		return nil, fault.List{{Value: file, Problem: problem, Remedy: "give the path of a YAML or JSON file"}}
	}
	whole := Document{File: file}
	text, err := textfile.Decode(content)
	switch {
	case err != nil:
		return nil, fault.List{whole.Fault("", err.Error(), textfile.Remedy)}
	case tftext.IsToken(text):
		return nil, fault.List{whole.Fault("", "holds {TfToken[, which cdktf reserves", "remove or change that part")}
	}
	var documents []Document
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var parsed yaml.Node
		if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, fault.List{whole.Fault("", "is not valid "+err.Error(), "correct it")}
		}
		document := Document{File: file, Line: parsed.Content[0].Line}
		if faults := document.decode(parsed.Content[0]); len(faults) > 0 {
			return nil, faults
		} else if len(document.Content) > 0 {
			documents = append(documents, document)
		}
	}
}

func read(file string) (content []byte, problem string) {
	switch info, err := os.Stat(file); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, "does not exist"
	case err == nil && !info.Mode().IsRegular():
		return nil, "is not a file"
	case err == nil && info.Size() > maxFileBytes:
		return nil, "is larger than 16 MiB"
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, "cannot be read (" + errors.Unwrap(err).Error() + ")"
	}
	return content, ""
}

func (d *Document) decode(root *yaml.Node) fault.List {
	if root.Kind != yaml.MappingNode && root.Tag != "!!null" {
		return fault.List{d.Fault("", "is not a map of keys", "write `key: value` lines")}
	}
	// This finds a key that is given twice, with its line, and lets a merge's be overridden.
	var checked map[string]any
	if err := root.Decode(&checked); err != nil {
		return fault.List{d.Fault("", "is not valid "+strings.Join(strings.Fields(err.Error()), " "),
			"correct it; this file is no template, so put text that starts with {{ in quotes")}
	}
	text, err := yaml.Marshal(root)
	if err == nil {
		text, err = kubeyaml.YAMLToJSON(text)
	}
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.UseNumber()
		err = decoder.Decode(&d.Content)
	}
	if err != nil {
		return fault.List{d.Fault("", "cannot be read as Kubernetes reads it ("+err.Error()+")", "use only text, numbers, booleans, lists and maps")}
	}
	return nil
}
