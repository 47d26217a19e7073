package adopt

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/synth/yamltext"
)

// settings are the part of drydock.yaml that adopt writes.
type settings struct {
	Name        string `yaml:"name"`
	Region      string `yaml:"region"`
	Account     string `yaml:"account"`
	Profile     string `yaml:"profile,omitempty"`
	AssumeRole  string `yaml:"assumeRole,omitempty"`
	ExternalID  string `yaml:"externalId,omitempty"`
	SessionName string `yaml:"sessionName,omitempty"`
	Imports     string `yaml:"imports"`
	Network     struct {
		Cidr     string   `yaml:"cidr"`
		Zones    []string `yaml:"zones,flow"`
		Nat      string   `yaml:"nat,omitempty"`
		Existing struct {
			VpcID          string            `yaml:"vpcId"`
			PrivateSubnets map[string]string `yaml:"privateSubnets,omitempty"`
			PublicSubnets  map[string]string `yaml:"publicSubnets,omitempty"`
		} `yaml:"existing"`
	} `yaml:"network"`
	Cluster struct {
		Version string `yaml:"version"`
	} `yaml:"cluster"`
}

func (a *Adoption) renderConfig() (string, error) {
	text, err := encode(a.settings)
	return "# An adopted cluster. What it had is described in " + importsName + "; add node groups, add-ons and charts here.\n" + text, err
}

func (a *Adoption) renderImports() (string, error) {
	head := "# The resources of an adopted cluster, by stack and Terraform address, with the AWS provider's arguments.\n" +
		"# Edit an entry to change the resource. Removing an entry DELETES the resource at the next deploy.\n#\n# Not imported, or not wholly:\n"
	for _, note := range a.Notes {
		head += "# - " + note + "\n"
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	for _, stack := range stackgraph.Names() {
		set := &yaml.Node{Kind: yaml.MappingNode}
		for _, e := range a.entries {
			if e.stack != stack {
				continue
			}
			fields, err := e.render()
			if err != nil {
				return "", err
			}
			put(set, e.address, fields)
		}
		if len(set.Content) > 0 {
			put(root, stack, set)
		}
	}
	text, err := encode(root)
	return head + "\n" + text, err
}

func (e *entry) render() (*yaml.Node, error) {
	fields := &yaml.Node{Kind: yaml.MappingNode}
	return fields, errors.Join(
		putValue(fields, "id", e.ID), putValue(fields, "after", e.After), putValue(fields, "ignoreChanges", e.IgnoreChanges), putValue(fields, "arguments", e.Arguments),
	)
}

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
}

// putValue starts from yamltext's form, in which all text is quoted, so that none is read back as anything else.
func putValue[T any](mapping *yaml.Node, key string, value T) error {
	text, err := yamltext.Marshal(value)
	if err != nil || text == "null\n" {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return err
	}
	relax(document.Content[0])
	put(mapping, key, document.Content[0])
	return nil
}

var (
	// plainText is too long for y, no or off, and is checked for the longer words that YAML takes as values.
	plainText    = regexp.MustCompile(`^[A-Za-z/][\w./:@+=-]{2,}\w$`)
	reservedWord = regexp.MustCompile(`(?i)^(true|false|null)$`)
	policyText   = regexp.MustCompile(`^\{\n[ -~\n]*\n\}\n$`)
)

// relax drops the quotes that are surely not needed, since people edit this file.
func relax(node *yaml.Node) {
	switch {
	case node.Style != yaml.DoubleQuotedStyle:
	case plainText.MatchString(node.Value) && !reservedWord.MatchString(node.Value):
		node.Style = 0
	case policyText.MatchString(node.Value):
		node.Style = yaml.LiteralStyle
	}
	for _, child := range node.Content {
		relax(child)
	}
}

func encode[T any](value T) (string, error) {
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(value), encoder.Close())
	return text.String(), err
}
