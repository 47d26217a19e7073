// Package shellscript finds what would stop a user's script on a machine that gets that one file.
package shellscript

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/drydock/drydock/fault"
)

// Script is a text that starts with #!.
type Script struct {
	Text string
	// Name is what the machine calls it, if that is known.
	Name string
	// Dir is the folder that it was read from, if any. A file that is there, and that it uses, was surely meant to go with it.
	Dir string
	// WithDir says that the files of Dir reach the machine too.
	WithDir bool
	// SyntaxOnly is for a script that another runs, from a folder that is not known.
	SyntaxOnly bool
}

// token is a value that cdktf fills in, and that is no shell.
var token = regexp.MustCompile(`\$\{TfToken\[[^\]]*\]\}`)

// Check reports syntax errors, and files that the script uses but neither has nor makes, as faults of
// the option at path, whose value is given. A script for another interpreter than sh or bash passes.
func (s Script) Check(faults *fault.List, at fault.Path, value string) {
	text := token.ReplaceAllLiteralString(strings.ReplaceAll(s.Text, "\r\n", "\n"), "${unknown}")
	if !isShell(text) {
		return
	}
	file, err := syntax.NewParser(syntax.Variant(syntax.LangBash)).Parse(strings.NewReader(text), "") // the machines' sh is bash
	if err != nil {
		reportSyntax(faults, at, value, text, err)
		return
	}
	if s.SyntaxOnly {
		return
	}
	for _, use := range missingFiles(s, file) {
		report := faults.Warn
		if use.fails {
			report = faults.Add
		}
		if s.WithDir {
			if _, err := os.Stat(filepath.Join(s.Dir, use.file)); err != nil {
				report(at, value, fmt.Sprintf("%s %s on line %d, which is not in its folder", use.verb, use.file, use.line), "put that file there, or correct its name")
			}
			continue
		}
		report(at, value, fmt.Sprintf("%s %s on line %d, and only the script itself reaches the machine", use.verb, use.file, use.line),
			"put that file's text into the script, or have the script download it first")
	}
}

func isShell(text string) bool {
	first, _, _ := strings.Cut(text, "\n")
	words := strings.Fields(strings.TrimPrefix(first, "#!"))
	return strings.HasPrefix(first, "#!") && slices.ContainsFunc(words, func(word string) bool { return path.Base(word) == "sh" || path.Base(word) == "bash" })
}

func reportSyntax(faults *fault.List, at fault.Path, value, text string, err error) {
	failure, isSyntax := errors.AsType[syntax.ParseError](err)
	if !isSyntax {
		faults.Warn(at, value, "may not be bash ("+err.Error()+")", "check it with `bash -n`")
		return
	}
	lines := strings.Split(text, "\n")
	line := min(max(int(failure.Pos.Line()), 1), len(lines))
	report := faults.Add
	// Bash reads (( in two ways, ends a here-document with the file, and never reads what follows an exit.
	if strings.Contains(lines[line-1], "((") || strings.Contains(failure.Text, "here-document") || slices.ContainsFunc(lines[:line-1], exits.MatchString) {
		report = faults.Warn
	}
	report(at, value, fmt.Sprintf("has a syntax error on line %d: %s", line, failure.Text), "correct it; `bash -n` checks a script without running it")
}

var exits = regexp.MustCompile(`^exit\b`)
