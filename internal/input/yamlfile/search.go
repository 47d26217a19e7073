package yamlfile

import (
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
)

// Clue is what is known of a place whose path is not.
type Clue struct {
	// Section is where to look. Those of Keys that are found under it, in their order, lead further in.
	Section fault.Path
	Keys    []string
	// Setting is the end of the place's path, or a path inside the text that stands there. Value is what is written there.
	Setting, Value string
	// Words may name a key of the section.
	Words []string
}

// Search returns the place that fits a clue best, as a fault with no problem yet.
func (d *Document) Search(clue Clue) fault.Fault {
	section := entry{node: d.root}
	for _, key := range slices.Concat(clue.Section, clue.Keys) {
		section = section.enter(key)
	}
	found, ok := section.search(clue)
	if !ok && clue.Value != "" {
		found, ok = entry{node: d.root}.first(func(e entry) bool { return e.text == clue.Value })
	}
	if !ok {
		found = section
		if i := slices.IndexFunc(clue.Words, func(word string) bool { return section.entries[word] != nil }); i >= 0 {
			found = section.enter(clue.Words[i])
		}
	}
	at := found.lineOf(clue)
	return fault.Fault{File: found.at.file, Line: max(at.line, 1), Column: max(at.column, 1), Path: found.path}
}

type entry struct {
	*node
	path fault.Path
}

// enter stays where it is for a key that is not there.
func (e entry) enter(key string) entry {
	if child := e.child(key); child != nil {
		return entry{child, append(slices.Clone(e.path), key)}
	}
	return e
}

func (e entry) first(fits func(entry) bool) (entry, bool) {
	if fits(e) {
		return e, true
	}
	var keys []string
	for _, k := range e.keys {
		keys = append(keys, k.name)
	}
	for i := range e.items {
		keys = append(keys, fault.Index(i))
	}
	for _, key := range keys {
		if found, ok := e.enter(key).first(fits); ok {
			return found, true
		}
	}
	return entry{}, false
}

func (e entry) search(clue Clue) (entry, bool) {
	leaf := leafOf(clue.Setting)
	tests := []func(entry) bool{
		func(c entry) bool {
			return clue.Setting != "" && strings.HasSuffix("."+c.path.String(), "."+clue.Setting)
		},
		func(c entry) bool {
			return strings.Contains(c.text, "\n") && leaf != "" && strings.Contains(c.text, leaf)
		},
		func(c entry) bool {
			return clue.Value != "" && (c.text == clue.Value || len(c.path) > 0 && c.path[len(c.path)-1] == clue.Value)
		},
		// A key that is missing is shown at the deepest of its parents.
		func(c entry) bool {
			inner := c.path[len(e.path):].String()
			leadsOn := func(k key) bool { return strings.HasPrefix(clue.Setting, inner+"."+k.name+".") }
			return inner != "" && strings.HasPrefix(clue.Setting, inner+".") && !slices.ContainsFunc(c.keys, leadsOn)
		},
		func(c entry) bool {
			return clue.Value != "" && c.kind == scalar && strings.Contains(c.text, clue.Value)
		},
	}
	for _, test := range tests {
		if found, ok := e.first(test); ok {
			return found, true
		}
	}
	return entry{}, false
}

// leafOf returns the last key of a path that fault.Path has written.
func leafOf(setting string) string {
	if rest, quoted := strings.CutSuffix(setting, `"]`); quoted {
		return rest[strings.LastIndex(rest, `["`)+2:]
	}
	setting = strings.TrimRight(setting, "]")
	if open := strings.LastIndex(setting, "["); open > strings.LastIndex(setting, ".") {
		setting = setting[:open]
	}
	return setting[strings.LastIndex(setting, ".")+1:]
}

// lineOf goes into a block of text, to the line that the clue is about.
func (e entry) lineOf(clue Clue) position {
	lines := strings.Split(e.text, "\n")
	if !e.literal || clue.Setting == "" {
		return e.at
	}
	for _, wanted := range [][]string{{leafOf(clue.Setting), clue.Value}, {clue.Value}, {leafOf(clue.Setting)}} {
		holdsAll := func(line string) bool {
			return wanted[0] != "" && !slices.ContainsFunc(wanted, func(text string) bool { return !strings.Contains(line, text) })
		}
		if i := slices.IndexFunc(lines, holdsAll); i >= 0 {
			return position{line: e.at.line + 1 + i, column: 1}
		}
	}
	return e.at
}
