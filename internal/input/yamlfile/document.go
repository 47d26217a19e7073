package yamlfile

import (
	"cmp"
	"slices"

	"github.com/drydock/drydock/fault"
)

// Document remembers where each value of a file was written.
type Document struct {
	// files are in the order in which they were laid over each other.
	files []string
	root  *node
}

// Locate returns the faults with their file, line and column, in the order of the file.
//
// A fault is placed at its value, at the key of a map or a section, or at the
// nearest parent of a key that is missing. One that only echoes a fault of Read,
// being at or under a value that could not be read or a key that was misspelt,
// is dropped. Faults that name a file already, as those of Read do, are kept as they are.
func (d *Document) Locate(faults fault.List) fault.List {
	var located fault.List
	for _, f := range faults {
		if f.File == "" && d != nil {
			n, echo := d.find(f.Path)
			if echo {
				continue
			}
			f.File, f.Line, f.Column = n.at.file, n.at.line, n.at.column
			if f.Value != "" && f.Value == n.absolute {
				f.Value = n.text
			}
		}
		located = append(located, f)
	}
	var files []string
	if d != nil {
		files = d.files
	}
	slices.SortStableFunc(located, func(a, b fault.Fault) int {
		return cmp.Or(slices.Index(files, a.File)-slices.Index(files, b.File), a.Line-b.Line, a.Column-b.Column)
	})
	return located
}

func (d *Document) find(path fault.Path) (n *node, echo bool) {
	n = d.root
	for _, element := range path {
		child := n.child(element)
		if n.faulty || child == nil {
			return n, n.faulty || slices.Contains(n.misspelt, element)
		}
		n = child
	}
	return n, n.faulty
}

// Blanks returns the places where a key is written with no value, or with an empty text.
// In the pattern, * stands for every key of a map and every position of a list.
func (d *Document) Blanks(pattern fault.Path) []fault.Path { return d.root.blanks(nil, pattern) }

func (n *node) blanks(path, pattern fault.Path) (found []fault.Path) {
	if len(pattern) == 0 {
		if n.kind == null || n.kind == scalar && n.text == "" {
			return []fault.Path{slices.Clone(path)}
		}
		return nil
	}
	for _, k := range n.keys {
		if pattern[0] == "*" || pattern[0] == k.name {
			found = append(found, n.entries[k.name].blanks(append(path, k.name), pattern[1:])...)
		}
	}
	for i, item := range n.items {
		if pattern[0] == "*" {
			found = append(found, item.blanks(append(path, fault.Index(i)), pattern[1:])...)
		}
	}
	return found
}
