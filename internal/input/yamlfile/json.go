package yamlfile

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseJSON makes YAML nodes of valid JSON. The YAML parser lacks some of JSON:
// the escape \/, surrogate pairs, long keys, and tabs outside the outer braces.
func parseJSON(text string) (*yaml.Node, *refusal) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	document := &yaml.Node{}
	open := []*yaml.Node{document}
	at, offset := start, 0
	for len(document.Content) == 0 || len(open) > 1 {
		next := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], " \t\n,:"))
		at, offset = at.after(text[offset:next]), next
		token, err := decoder.Token()
		if err != nil {
			return nil, &refusal{at, "this is not valid JSON (" + err.Error() + ")", "correct it"}
		}

		n := &yaml.Node{Kind: yaml.ScalarNode, Line: at.line, Column: at.column}
		parent := open[len(open)-1]
		switch token {
		case json.Delim('}'), json.Delim(']'):
			open = open[:len(open)-1]
			continue
		case json.Delim('{'):
			n.Kind, open = yaml.MappingNode, append(open, n)
		case json.Delim('['):
			n.Kind, open = yaml.SequenceNode, append(open, n)
		case nil:
			n.Tag, n.Value = nullTag, "null"
		default:
			n.Value = text[offset:decoder.InputOffset()]
			if value, quoted := token.(string); quoted {
				n.Value, n.Style = value, yaml.DoubleQuotedStyle
			}
		}
		parent.Content = append(parent.Content, n)
	}
	return document.Content[0], nil
}
