package yamlfile

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/internal/input/check"
)

// Print writes one file that means the same as all that were read, if it is put beside the one that was named.
func (d *Document) Print(w io.Writer) error {
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(d.printed(d.root)), encoder.Close())
}

func (d *Document) printed(n *node) *yaml.Node {
	switch n.kind {
	case mapping:
		entries := &yaml.Node{Kind: yaml.MappingNode}
		for _, k := range n.keys {
			entries.Content = append(entries.Content, printedText(k.name, k.plain), d.printed(n.entries[k.name]))
		}
		return entries
	case list:
		items := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range n.items {
			items.Content = append(items.Content, d.printed(item))
		}
		return items
	case null:
		return &yaml.Node{Kind: yaml.ScalarNode, Tag: nullTag}
	}
	if n.tag != "" {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.text, Tag: n.tag, Style: yaml.TaggedStyle}
	}
	return printedText(d.fromNamedFile(n), n.plain)
}

func printedText(text string, plain bool) *yaml.Node {
	printed := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if strings.Contains(text, "\n") {
		printed.Style = yaml.LiteralStyle
	} else if !plain {
		printed.Style = yaml.DoubleQuotedStyle
	}
	return printed
}

// fromNamedFile returns a scalar's text. A path that another file holds is made to start from the named one.
func (d *Document) fromNamedFile(n *node) string {
	if n.absolute == "" || n.at.file == d.root.at.file {
		return n.text
	}
	folder, _ := filepath.Abs(filepath.Dir(d.root.at.file)) // which has worked for the path
	relative, _ := filepath.Rel(folder, n.absolute)         // both are absolute
	if check.IsLocalPath(relative) {
		return relative
	}
	return "./" + relative
}
