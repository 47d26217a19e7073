package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/fault"
)

const (
	nullTag  = "!!null"
	mergeTag = "!!merge"

	// cdktf would take text with this marker for one of its own references.
	tokenMarker  = "{TfToken["
	tokenProblem = "holds " + tokenMarker + ", which cdktf reserves"
	tokenRemedy  = "remove or change that part"
)

var (
	typedTags = []string{nullTag, "!!bool", "!!int", "!!float"}
	otherTags = []string{"!!str", "!!timestamp", "!!seq", "!!map"}
)

// expand resolves the aliases and merges under source, which has passed checkBounds.
func (r *reader) expand(source *yaml.Node, path fault.Path) *node {
	n := &node{at: positionOf(source)}
	source = unalias(source)
	switch {
	case source.Tag == resetTag && !r.verbatim:
		r.expandReset(n, source, path)
		return n
	case source.Kind == yaml.MappingNode:
		n.kind = mapping
		r.expandEntries(n, source, path)
	case source.Kind == yaml.SequenceNode:
		n.kind = list
		for i, item := range source.Content {
			n.items = append(n.items, r.expand(item, append(path, fault.Index(i))))
		}
	case source.Tag != nullTag:
		n.kind, n.text = scalar, source.Value
		n.literal = source.Style&yaml.LiteralStyle != 0
		n.plain = source.Style == 0 || slices.Contains(typedTags, source.Tag)
		if n.plain && source.Style&yaml.TaggedStyle != 0 {
			n.tag = source.Tag
		}
	}

	if source.Style&yaml.TaggedStyle != 0 && !slices.Contains(typedTags, source.Tag) && !slices.Contains(otherTags, source.Tag) {
		r.reject(n, path, fmt.Sprintf("has the tag %q, which is not supported", source.Tag), "write the value itself, in quotes if it starts with !")
	}
	if strings.Contains(n.text, tokenMarker) {
		r.reject(n, path, tokenProblem, tokenRemedy)
	}
	if n.kind == scalar && !r.verbatim {
		r.checkFolding(n, source, path)
		r.checkTypography(n, source, path)
	}
	return n
}

func (r *reader) expandReset(n *node, source *yaml.Node, path fault.Path) {
	switch {
	case len(path) == 0 || slices.ContainsFunc(path, func(element string) bool { return strings.HasPrefix(element, "[") }):
		r.reject(n, path, "has "+resetTag+", which only a key outside any list takes", "write the whole list, since it replaces that of the base")
	case len(source.Content) > 0 || !slices.Contains([]string{"", "null", "~"}, source.Value):
		r.reject(n, path, "has a value after "+resetTag, "keep only one of the two")
	default:
		n.reset = true
	}
}

func (r *reader) expandEntries(n *node, source *yaml.Node, path fault.Path) {
	n.entries = map[string]*node{}
	firstLines := map[string]int{}
	var merged *yaml.Node
	var aboveMerge []key
	for pair := range slices.Chunk(source.Content, 2) {
		written, value := unalias(pair[0]), pair[1]
		k := key{written.Value, positionOf(pair[0]), written.Style == 0}
		if written.Kind != yaml.ScalarNode {
			n.faulty = true
			r.report(k.at, path, "", "has a list or a map as a key", "use text as the key, and quote a value that starts with {{")
			continue
		}
		if first, seen := firstLines[k.name]; seen {
			r.reportDuplicate(n, k, first, append(path, k.name))
			continue
		}
		firstLines[k.name] = k.at.line

		switch {
		case written.Tag == mergeTag:
			merged, aboveMerge = value, n.keys
		case len(path) == 0 && strings.HasPrefix(k.name, "x-"):
		case !r.checkKeyTypography(n, k, append(path, k.name)):
		case strings.Contains(k.name, tokenMarker):
			r.report(k.at, append(path, k.name), k.name, tokenProblem, tokenRemedy)
		case source.Style&yaml.FlowStyle != 0 && written.Style == 0 && strings.Contains(k.name, ":") && value.Tag == nullTag && value.Value == "":
			// YAML reads {team:research} as one key with no value.
			r.report(k.at, append(path, k.name), k.name, "is read as a key with no value", "put a space after the colon, or quote the key")
		default:
			child := r.expand(value, append(path, k.name))
			if child.kind == mapping || child.kind == null {
				child.at = k.at
			}
			n.set(k, child)
		}
	}
	// Merged last, because a map's own keys win wherever the << stands.
	if merged != nil {
		r.merge(n, merged, aboveMerge, path)
	}
}

func (r *reader) reportDuplicate(n *node, k key, firstLine int, path fault.Path) {
	remedy := "keep one of them, or join their contents"
	if k.name == "<<" {
		remedy = "merge several maps with `<<: [*first, *second]`"
	}
	r.report(k.at, path, k.name, fmt.Sprintf("is given twice, on lines %d and %d", firstLine, k.at.line), remedy)
	if first := n.entries[k.name]; first != nil {
		first.faulty = true
	}
}

// merge adds the entries of a << value that n lacks.
func (r *reader) merge(n *node, value *yaml.Node, above []key, path fault.Path) {
	sources := []*yaml.Node{value}
	if unalias(value).Kind == yaml.SequenceNode {
		sources = unalias(value).Content
	}
	for _, source := range sources {
		if unalias(source).Kind != yaml.MappingNode {
			n.faulty = true
			r.report(positionOf(source), append(path, "<<"), "", "merges something that is not a map", "write `<<: *anchor`, where the anchor names a map")
			continue
		}
		other := r.expand(source, path)
		for _, k := range above {
			own := n.entries[k.name]
			own.mergedOver = cmp.Or(own.mergedOver, other.entries[k.name])
		}
		for _, k := range other.keys {
			if n.entries[k.name] == nil {
				n.set(k, other.entries[k.name])
			}
		}
	}
}

func unalias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}
