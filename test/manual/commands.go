package manual

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// Line is one statement of the shell.
type Line struct {
	Excerpt
	// Calls are the programs that it starts, those in pipes and substitutions too.
	Calls []Call
}

// Call is a program and its arguments, without quotes, variables that are set for it, or redirections.
type Call []string

func (c Call) String() string { return strings.Join(c, " ") }

// Placeholder stands in a line for what the reader is to fill in, which the pages write as <name>.
const Placeholder = "PLACEHOLDER"

var (
	placeholder = regexp.MustCompile(`<\w[\w -]*\w>`)
	prompted    = regexp.MustCompile(`(?m)^\$ (.*)$`)
	// A block with no language may as well be a picture or a message, so its first word decides.
	startsWithProgram = regexp.MustCompile(`^([A-Z_]+=\S+ +)*((bin/|\./)?drydock|make|go|git|cd|mkdir|export|eval|cdktf|terraform|tofu|aws|kubectl|helm|nomad|docker|curl|tar) `)
	ownSpan           = regexp.MustCompile(`^([A-Z_]+=\S+ +)*((bin/)?drydock|make) `)
)

// Lines returns the commands that the pages and `help` show in blocks, in their order. The changelog's are of their time.
func Lines(t testing.TB, root string) (lines []Line) {
	t.Helper()
	for _, page := range current(t, root) {
		for _, block := range page.Blocks {
			lines = append(lines, Split(t, Excerpt{block.Place, block.script()})...)
		}
	}
	for i, line := range strings.Split(string(read(t, filepath.Join(root, "help"))), "\n") {
		// Two spaces part a command from what is said of it.
		command, _, _ := strings.Cut(strings.TrimSpace(line), "  ")
		if strings.HasPrefix(line, "  ") && startsWithProgram.MatchString(command) {
			lines = append(lines, Split(t, Excerpt{fmt.Sprint("help:", i+1), command})...)
		}
	}
	return lines
}

// Mentions returns the commands of drydock and make that sentences name. They may lack arguments.
func Mentions(t testing.TB, root string) (lines []Line) {
	t.Helper()
	for _, page := range append(current(t, root), Parse("help", read(t, filepath.Join(root, "help")))) {
		for _, span := range page.Spans {
			if ownSpan.MatchString(span.Text) {
				lines = append(lines, Split(t, span)...)
			}
		}
	}
	return lines
}

func current(t testing.TB, root string) []Page {
	return slices.DeleteFunc(Pages(t, root), func(page Page) bool { return page.Path == "CHANGELOG.md" })
}

// script returns the commands in a block: all of it, or the lines after a prompt.
func (b Block) script() string {
	if slices.Contains([]string{"sh", "bash", "shell"}, b.Language) || b.Language == "" && startsWithProgram.MatchString(b.Text) {
		return b.Text
	}
	var typed []string
	for _, match := range prompted.FindAllStringSubmatch(b.Text, -1) {
		typed = append(typed, match[1])
	}
	return strings.Join(typed, "\n")
}

// Split parses a script. Each line has the place of the whole, and is printed anew, so that equal commands have equal texts.
func Split(t testing.TB, script Excerpt) (lines []Line) {
	t.Helper()
	file, err := syntax.NewParser().Parse(strings.NewReader(placeholder.ReplaceAllString(script.Text, Placeholder)), "")
	if err != nil {
		t.Errorf("%s: a shell cannot read this (%v):\n%s", script.Place, err, script.Text)
		return nil
	}
	for _, statement := range file.Stmts {
		line := Line{Excerpt: Excerpt{script.Place, printed(statement)}}
		for node := range syntax.Preorder(statement) {
			if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
				line.Calls = append(line.Calls, callOf(call.Args))
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func callOf(words []*syntax.Word) (call Call) {
	for _, word := range words {
		call = append(call, unquoted(word.Parts))
	}
	if filepath.Base(call[0]) == "drydock" {
		call[0] = "drydock"
	}
	return call
}

// unquoted leaves variables and substitutions as they are written.
func unquoted(parts []syntax.WordPart) (word string) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			word += part.Value
		case *syntax.DblQuoted:
			word += unquoted(part.Parts)
		default:
			word += printed(part)
		}
	}
	return word
}

func printed(node syntax.Node) string {
	var text strings.Builder
	_ = syntax.NewPrinter(syntax.SingleLine(true)).Print(&text, node) // a builder takes all
	return text.String()
}
