// Package manual reads the documentation for the tests that try it: its links, its configurations and its commands.
package manual

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Excerpt is a piece of the documentation.
type Excerpt struct {
	// Place is written file:line.
	Place, Text string
}

// Block is a block of code. An indented one has no language.
type Block struct {
	Excerpt
	Language string
}

// Page is what a Markdown file holds, as GitHub renders it.
type Page struct {
	// Path starts at the root of the repository.
	Path    string
	Blocks  []Block
	Spans   []Excerpt
	Links   []Excerpt
	Anchors map[string]bool
}

// Pages reads the Markdown files at the root of the repository and in docs/.
func Pages(t testing.TB, root string) (pages []Page) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md"} {
		files, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil || len(files) == 0 {
			t.Fatalf("no page matches %s: %v", pattern, err)
		}
		for _, file := range files {
			pages = append(pages, Parse(filepath.Join(filepath.Dir(pattern), filepath.Base(file)), read(t, file)))
		}
	}
	return pages
}

func read(t testing.TB, file string) []byte {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Parse reads one page.
func Parse(path string, source []byte) Page {
	page := Page{Path: path, Anchors: map[string]bool{}}
	excerpt := func(node ast.Node, content []byte) Excerpt {
		for node.Type() != ast.TypeBlock || node.Lines().Len() == 0 {
			if node = node.Parent(); node == nil {
				return Excerpt{path, string(content)}
			}
		}
		line := 1 + bytes.Count(source[:node.Lines().At(0).Start], []byte("\n"))
		return Excerpt{path + ":" + strconv.Itoa(line), string(content)}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	walk(document, func(node ast.Node) {
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			page.Blocks = append(page.Blocks, Block{excerpt(node, node.Lines().Value(source)), string(node.Language(source))})
		case *ast.CodeBlock:
			page.Blocks = append(page.Blocks, Block{Excerpt: excerpt(node, node.Lines().Value(source))})
		case *ast.CodeSpan:
			page.Spans = append(page.Spans, excerpt(node, plainText(node, source)))
		case *ast.Link:
			page.Links = append(page.Links, excerpt(node, node.Destination))
		case *ast.Image:
			page.Links = append(page.Links, excerpt(node, node.Destination))
		case *ast.AutoLink:
			page.Links = append(page.Links, excerpt(node, node.URL(source)))
		case *ast.Heading:
			page.addAnchor(Slug(string(plainText(node, source))))
		}
	})
	return page
}

func walk(root ast.Node, visit func(ast.Node)) {
	visit(root)
	for child := root.FirstChild(); child != nil; child = child.NextSibling() {
		walk(child, visit)
	}
}

func plainText(root ast.Node, source []byte) (plain []byte) {
	walk(root, func(node ast.Node) {
		if words, ok := node.(*ast.Text); ok {
			plain = append(plain, words.Value(source)...)
		}
	})
	return bytes.ReplaceAll(plain, []byte("\n"), []byte(" "))
}

// addAnchor numbers a repeated heading as GitHub does.
func (p Page) addAnchor(slug string) {
	anchor := slug
	for n := 1; p.Anchors[anchor]; n++ {
		anchor = slug + "-" + strconv.Itoa(n)
	}
	p.Anchors[anchor] = true
}

// Slug returns GitHub's anchor for a heading. Goldmark's own differ in underscores and in letters beyond ASCII.
func Slug(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark):
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}
