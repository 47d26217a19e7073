// Package fault describes what is wrong with an option, in the user's terms:
// where it is, its value, the problem and the remedy.
package fault

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Path leads to an option by its YAML keys. A list position is made by Index.
type Path []string

// At returns the path of the given keys.
func At(keys ...string) Path { return keys }

// Index returns the path element for a position in a list.
func Index(i int) string { return "[" + strconv.Itoa(i) + "]" }

var (
	indexElement = regexp.MustCompile(`^\[\d+\]$`)
	plainElement = regexp.MustCompile(`^[\w-]+$`)
)

// String writes the path as in `nodeGroups.gpu.taints[0]`.
func (p Path) String() string {
	var text strings.Builder
	for i, element := range p {
		switch {
		case utf8.RuneCountInString(element) > longestShownValue:
			text.WriteString("[" + quote(element) + "]")
		case indexElement.MatchString(element):
			text.WriteString(element)
		case !plainElement.MatchString(element):
			text.WriteString("[" + strconv.Quote(element) + "]")
		case i > 0:
			text.WriteString("." + element)
		default:
			text.WriteString(element)
		}
	}
	return text.String()
}

// Fault is one mistake, or one doubt if Warning is set.
type Fault struct {
	// File, Line and Column are set when the option was read from a file.
	File         string
	Line, Column int

	Path Path
	// Value is the option as it was given; it is empty for a missing one.
	Value   string
	Problem string
	Remedy  string
	// Warning marks a fault that does not stop synthesis.
	Warning bool
}

const (
	longestShownValue = 80
	// A problem or a remedy may repeat the user's text.
	longestSentence = 600
)

// quote cuts a long text short.
func quote(text string) string {
	if runes := []rune(text); len(runes) > longestShownValue {
		return strconv.Quote(string(runes[:longestShownValue])) + "..."
	}
	return strconv.Quote(text)
}

// abridge keeps both ends of a long sentence.
func abridge(sentence string) string {
	if runes := []rune(sentence); len(runes) > longestSentence {
		return string(runes[:longestSentence/3]) + "..." + string(runes[len(runes)-longestSentence/3:])
	}
	return sentence
}

// String writes the fault on one line, in the form that editors can jump to.
func (f Fault) String() string {
	var parts []string
	switch {
	case f.Line > 0:
		parts = append(parts, fmt.Sprintf("%s:%d:%d", f.File, f.Line, max(f.Column, 1)))
	case f.File != "":
		parts = append(parts, f.File)
	}
	if f.Warning {
		parts = append(parts, "warning")
	}
	if len(f.Path) > 0 {
		parts = append(parts, f.Path.String())
	}
	problem, remedy := f.Sentences()
	return strings.Join(append(parts, problem+"; "+remedy), ": ")
}

// Sentences returns the problem, beginning with the value, and the remedy. Both are cut to a length that can be read.
func (f Fault) Sentences() (problem, remedy string) {
	problem = abridge(f.Problem)
	if f.Value != "" {
		problem = quote(f.Value) + " " + problem
	}
	return problem, abridge(f.Remedy)
}

// List collects faults, so that all are reported together.
type List []Fault

// Add records a mistake. The problem continues a sentence that begins with the value.
func (l *List) Add(path Path, value, problem, remedy string) {
	*l = append(*l, Fault{Path: slices.Clone(path), Value: value, Problem: problem, Remedy: remedy})
}

// Warn records a doubt.
func (l *List) Warn(path Path, value, problem, remedy string) {
	*l = append(*l, Fault{Path: slices.Clone(path), Value: value, Problem: problem, Remedy: remedy, Warning: true})
}

// Nest records the faults of the options that are found under parent.
func (l *List) Nest(parent Path, faults List) {
	for _, f := range faults {
		f.Path = slices.Concat(parent, f.Path)
		*l = append(*l, f)
	}
}

// Warnings returns the faults that do not stop synthesis.
func (l List) Warnings() List {
	return slices.DeleteFunc(slices.Clone(l), func(f Fault) bool { return !f.Warning })
}

// Err returns the mistakes as an *Error, or nil if there are only warnings.
func (l List) Err() error {
	mistakes := slices.DeleteFunc(slices.Clone(l), func(f Fault) bool { return f.Warning })
	if len(mistakes) == 0 {
		return nil
	}
	return &Error{Faults: mistakes}
}

// Error is one or more mistakes. Find it with errors.As.
type Error struct {
	Faults List
}

// Error writes one fault on each line.
func (e *Error) Error() string {
	lines := make([]string, len(e.Faults))
	for i, f := range e.Faults {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}
