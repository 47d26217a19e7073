package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parse returns the root of the file's one document, which is safe to expand.
func parse(text string) (*yaml.Node, *refusal) {
	parser := parseYAML
	if json.Valid([]byte(text)) {
		parser = parseJSON
	}
	root, refused := parser(text)
	if refused != nil {
		return nil, refused
	}
	if root == nil || root.Tag == nullTag {
		return nil, &refusal{start, "the file is empty", "write the configuration in it, as `key: value` lines"}
	}
	return root, checkBounds(root)
}

// The parser reads YAML 1.2, yet refuses a file that says so.
var versionDirective = regexp.MustCompile(`\A((?:[ \t]*(?:#.*)?\n)*%YAML +1\.)2`)

func parseYAML(text string) (*yaml.Node, *refusal) {
	if refused := checkCharacters(text); refused != nil {
		return nil, refused
	}
	text = versionDirective.ReplaceAllString(text, "${1}1")
	roots, err := documents(text)
	switch {
	case err != nil:
		return nil, explainSyntax(text, err)
	case len(roots) == 0:
		return nil, nil
	case len(roots) > 1:
		return nil, &refusal{positionOf(roots[1]), "a second document starts here", "remove the `---` line above it, or move it to a file of its own"}
	}
	return roots[0], nil
}

// documents returns the roots of the first two documents that are not empty.
func documents(text string) (roots []*yaml.Node, err error) {
	// The parser turns only the panics that it expects into errors.
	defer func() {
		if cause := recover(); cause != nil {
			roots, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(roots) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != nullTag {
			roots = append(roots, root)
		}
	}
	return roots, nil
}

func positionOf(n *yaml.Node) position { return position{line: n.Line, column: n.Column} }
