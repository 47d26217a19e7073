package rootmodule

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/drydock/drydock/internal/input/textfile"
)

// Place is a line of one of the user's files, named as they would from the working directory.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// file is one file of code in the copy.
type file struct {
	path, shown string
	text        string
	top         *Block
	// syntax is nil for JSON.
	syntax *hclsyntax.Body
	edits  []edit
}

// edit replaces the bytes from start up to end.
type edit struct {
	start, end int
	with       string
}

func readFile(path, shown string) (*file, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; check its name and its permissions", shown, errors.Unwrap(err))
	}
	f := &file{path: path, shown: shown}
	if f.text, err = textfile.Decode(content); err != nil {
		return nil, fmt.Errorf("%s: %w; %s", shown, err, textfile.Remedy)
	}
	return f, f.parse()
}

func (f *file) isJSON() bool { return strings.HasSuffix(f.path, ".json") }

func (f *file) parse() error {
	if !f.isJSON() {
		parsed, problems := hclsyntax.ParseConfig([]byte(f.text), f.shown, hcl.InitialPos)
		if problems.HasErrors() {
			return syntaxError(problems)
		}
		f.syntax = parsed.Body.(*hclsyntax.Body)
		f.top = f.bodyOf(f.syntax, 1)
		return nil
	}
	value, problems := hcljson.ParseExpression([]byte(f.text), f.shown)
	if problems.HasErrors() {
		return syntaxError(problems)
	}
	f.top = &Block{file: f, Place: Place{f.shown, 1}}
	for _, object := range f.objectsIn(value, 1) {
		f.top.members = append(f.top.members, object.members...)
	}
	return nil
}

// syntaxError gives the first problem, since the others mostly follow from it.
func syntaxError(problems hcl.Diagnostics) error {
	first := problems[0]
	if first.Subject == nil {
		return first
	}
	return fmt.Errorf("%s: %s: %s", Place{first.Subject.Filename, first.Subject.Start.Line}, first.Summary, first.Detail)
}

// save writes the file with its edits. An edit inside another is dropped.
func (f *file) save() error {
	if len(f.edits) == 0 {
		return nil
	}
	f.text, f.edits = applied(f.text, f.edits), nil
	if err := f.parse(); err != nil {
		return fmt.Errorf("cannot rewrite a copy of %w", err)
	}
	return os.WriteFile(f.path, []byte(f.text), 0o600)
}

func applied(text string, edits []edit) string {
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	var result strings.Builder
	done := 0
	for _, e := range edits {
		if e.start >= done {
			result.WriteString(text[done:e.start] + e.with)
			done = e.end
		}
	}
	return result.String() + text[done:]
}

func (f *file) textOf(at hcl.Range) string { return f.text[at.Start.Byte:at.End.Byte] }
