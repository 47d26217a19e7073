package yamlfile

import (
	"slices"
	"strconv"
	"strings"
)

type kind int

const (
	null kind = iota
	scalar
	list
	mapping
)

// node is a value with its aliases and merges resolved. It belongs to one path only.
type node struct {
	kind kind
	// at is where a fault in the value is shown: at the value, or at the key of a map or a null.
	at position
	// text is a scalar as it was written, and plain says that it was not marked as text by quotes.
	text  string
	plain bool
	// literal says that it is a block whose lines are those of the file.
	literal bool
	// tag is set if the scalar was given a type, such as !!int.
	tag string
	// absolute is set once the scalar has been read as a relative path.
	absolute string
	// reset marks a null that takes its key out of the base.
	reset bool

	items []*node
	// keys lists the entries in the order of the file.
	keys    []key
	entries map[string]*node
	// dropped lists the keys that a base had, and a later file has taken away.
	dropped []string

	// mergedOver is what a << below this entry gives its key. YAML ignores that, and Helm does not.
	mergedOver *node

	// faulty is set once a fault of this value is reported.
	faulty bool
	// misspelt lists the absent keys that unknown ones were probably meant to be.
	misspelt []string
}

type key struct {
	name string
	at   position
	// plain says that it has no quotes and no tag.
	plain bool
}

// set keeps the place of a key that is there already.
func (n *node) set(k key, value *node) {
	if n.entries[k.name] == nil {
		n.keys = append(n.keys, k)
	}
	n.entries[k.name] = value
}

func (n *node) remove(name string) {
	n.keys = slices.DeleteFunc(n.keys, func(k key) bool { return k.name == name })
	delete(n.entries, name)
}

func (n *node) names() (names []string) {
	for _, k := range n.keys {
		names = append(names, k.name)
	}
	return names
}

// child returns the value that one element of a fault.Path leads to, or nil.
func (n *node) child(element string) *node {
	if n.kind != list {
		return n.entries[element]
	}
	i, err := strconv.Atoi(strings.Trim(element, "[]"))
	if err != nil || i < 0 || i >= len(n.items) {
		return nil
	}
	return n.items[i]
}
