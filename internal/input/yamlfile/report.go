package yamlfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/drydock/drydock/fault"
)

// position counts lines and characters from 1.
type position struct {
	// file is empty while the file is being expanded.
	file         string
	line, column int
}

// after returns the position that follows text, if the text starts at p.
func (p position) after(text string) position {
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p, text = position{line: p.line + strings.Count(text, "\n"), column: 1}, text[last+1:]
	}
	p.column += utf8.RuneCountInString(text)
	return p
}

var start = position{line: 1, column: 1}

// refusal is a fault that stops the whole file from being read.
type refusal struct {
	at              position
	problem, remedy string
}

func (r *refusal) in(file string) fault.List {
	return fault.List{{File: file, Line: r.at.line, Column: r.at.column, Problem: r.problem, Remedy: r.remedy}}
}

// Aliases can multiply one mistake into thousands.
const maxFaults = 200

// reader collects the faults of a file, and of those that it extends, while they are expanded and decoded.
type reader struct {
	// file and source are those being expanded.
	file   string
	source source
	// layers are the files so far, each after those that it extends.
	layers []layer
	// reading is the `read` tag of the field being decoded.
	reading string
	// verbatim is set by ReadVerbatim.
	verbatim         bool
	faults, warnings fault.List
}

func (r *reader) warn(at position, path fault.Path, value, problem, remedy string) {
	if len(r.warnings) < maxFaults {
		r.warnings = append(r.warnings, fault.Fault{
			File: cmp.Or(at.file, r.file), Line: at.line, Column: at.column,
			Path: slices.Clone(path), Value: value, Problem: problem, Remedy: remedy, Warning: true,
		})
	}
}

func (r *reader) report(at position, path fault.Path, value, problem, remedy string) {
	f := fault.Fault{File: cmp.Or(at.file, r.file), Line: at.line, Column: at.column}
	switch {
	case len(r.faults) < maxFaults:
		f.Path, f.Value, f.Problem, f.Remedy = slices.Clone(path), value, problem, remedy
	case len(r.faults) == maxFaults:
		f.Problem, f.Remedy = fmt.Sprintf("there are more than %d mistakes", maxFaults), "correct those shown, and run again for the rest"
	default:
		return
	}
	r.faults = append(r.faults, f)
}

// reject reports a value, unless it has a fault already.
func (r *reader) reject(n *node, path fault.Path, problem, remedy string) {
	if !n.faulty {
		n.faulty = true
		r.report(n.at, path, n.text, problem, remedy)
	}
}

// mismatch rejects a value of the wrong kind.
func (r *reader) mismatch(n *node, path fault.Path, wanted, remedy string) {
	problem := "is not " + wanted
	switch {
	case n.kind == list:
		problem = "is a list, not " + wanted
	case n.kind == mapping:
		problem = "is a map, not " + wanted
	case n.text == "":
		problem = "is empty, not " + wanted
	}
	r.reject(n, path, problem, remedy)
}
