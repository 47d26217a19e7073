package yamlfile

import (
	"cmp"
	"slices"

	"github.com/drydock/drydock/fault"
)

// Document remembers where each value of a file was written.
type Document struct {
	file string
	root *node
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
			at, echo := d.find(f.Path)
			if echo {
				continue
			}
			f.File, f.Line, f.Column = d.file, at.line, at.column
		}
		located = append(located, f)
	}
	slices.SortStableFunc(located, func(a, b fault.Fault) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column)
	})
	return located
}

func (d *Document) find(path fault.Path) (at position, echo bool) {
	n := d.root
	for _, element := range path {
		child := n.child(element)
		if n.faulty || child == nil {
			return n.at, n.faulty || slices.Contains(n.misspelt, element)
		}
		n = child
	}
	return n.at, n.faulty
}
