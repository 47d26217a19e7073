// Package yamltext writes YAML that every parser reads alike.
package yamltext

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// Marshal writes value, by its JSON encoding, as block YAML with sorted keys.
// Every string is double-quoted, so none turns into a number or a boolean,
// whether it is a user's text or a token that Terraform fills in later.
func Marshal[T any](value T) (string, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return "", err
	}
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(node(tree)), encoder.Close()); err != nil {
		return "", fmt.Errorf("writing YAML: %w", err)
	}
	return keepForm(text.String()), nil
}

// keepForm escapes text that Terraform would put into Unicode's composed form.
// Whatever is not ASCII stands between double quotes.
func keepForm(text string) string {
	if norm.NFC.IsNormalString(text) {
		return text
	}
	return notASCII.ReplaceAllStringFunc(text, func(character string) string { return strings.Trim(strconv.QuoteToASCII(character), `"`) })
}

// Must is Marshal for values of Drydock's own types, which always encode.
func Must[T any](value T) string {
	text, err := Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

var (
	notASCII     = regexp.MustCompile(`[^[:ascii:]]`)
	plainKey     = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	bareExponent = regexp.MustCompile(`^(-?\d+)e`)
	reservedKey  = regexp.MustCompile(`(?i)^(y|n|yes|no|on|off|true|false|null)$`)
)

func node(value any) *yaml.Node {
	switch value := value.(type) {
	case map[string]any:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			keyNode := node(key)
			if plainKey.MatchString(key) && !reservedKey.MatchString(key) {
				keyNode.Style = 0
			}
			mapping.Content = append(mapping.Content, keyNode, node(value[key]))
		}
		return mapping
	case []any:
		sequence := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range value {
			sequence.Content = append(sequence.Content, node(item))
		}
		return sequence
	case string:
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: value}
	case json.Number:
		if value == "-0" {
			value += ".0" // or it would be read as the whole number 0
		}
		// YAML 1.1 reads an exponent as a number only after a decimal point.
		return &yaml.Node{Kind: yaml.ScalarNode, Value: bareExponent.ReplaceAllString(value.String(), "${1}.0e")}
	case bool:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatBool(value)}
	default:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	}
}
