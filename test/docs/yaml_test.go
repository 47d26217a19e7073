package docs_test

import (
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/test/synth"
)

func parseYAML(t *testing.T, text string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil || len(document.Content) == 0 {
		t.Fatalf("this is not YAML, or is empty (%v):\n%s", err, text)
	}
	return document.Content[0]
}

func printYAML(t *testing.T, node *yaml.Node) string {
	t.Helper()
	text, err := yaml.Marshal(node)
	synth.Must(t, err)
	return string(text)
}

// lookUp returns a map's value for a name, or nil.
func lookUp(mapping *yaml.Node, name string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if mapping.Kind == yaml.MappingNode && pair[0].Value == name {
			return pair[1]
		}
	}
	return nil
}

// entry is lookUp, but adds an empty map if there is no value.
func entry(mapping *yaml.Node, name string) *yaml.Node {
	if lookUp(mapping, name) == nil {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name}, &yaml.Node{Kind: yaml.MappingNode})
	}
	return lookUp(mapping, name)
}
