package yamlfile

import "go.yaml.in/yaml/v3"

// The bounds hold for the document with its aliases expanded.
const (
	maxDepth     = 100
	maxNodes     = 200_000
	maxTextBytes = 4 << 20

	tooDeep = "values are nested too deeply"
	flatten = "nest them at most 100 levels deep"
)

// checkBounds walks the document as expansion would, and stops at the first bound that is passed.
func checkBounds(root *yaml.Node) *refusal {
	m := meter{following: map[*yaml.Node]bool{}}
	return m.walk(root, 0, nil)
}

type meter struct {
	nodes, textBytes int
	// following holds the aliases that lead to the current node.
	following map[*yaml.Node]bool
}

// walk blames the outermost alias, if there is one, since that is where the user can act.
func (m *meter) walk(n *yaml.Node, depth int, alias *yaml.Node) *refusal {
	blamed := alias
	if blamed == nil {
		blamed = n
	}
	m.nodes++
	m.textBytes += len(n.Value)
	switch {
	case m.following[n]:
		return &refusal{positionOf(n), "an alias is used inside its own anchor", "remove the alias, or move it out of the value that it names"}
	case depth > maxDepth:
		return &refusal{positionOf(blamed), tooDeep, flatten}
	case m.nodes > maxNodes || m.textBytes > maxTextBytes:
		return &refusal{positionOf(blamed), "the file expands to more than 200,000 values or 4 MiB of text", "use fewer aliases, or fewer values"}
	case n.Kind == yaml.AliasNode:
		m.following[n] = true
		defer delete(m.following, n)
		return m.walk(n.Alias, depth, blamed)
	}
	for _, child := range n.Content {
		if refused := m.walk(child, depth+1, alias); refused != nil {
			return refused
		}
	}
	return nil
}
