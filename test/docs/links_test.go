package docs_test

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/manual"
	"github.com/drydock/drydock/test/synth"
)

const ownAddress = `https://github\.com/drydock/drydock/(?:blob|tree)/main/`

var (
	ownLink       = regexp.MustCompile(`^` + ownAddress)
	mentionedPage = regexp.MustCompile(`(?:^|[^\w/]|` + ownAddress + `)(docs/[\w-]+\.md(?:#[\w-]+)?)`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	links := 0
	for _, page := range manual.Pages(t, ".") {
		for _, link := range page.Links {
			links++
			if err := follow(page.Path, link.Text); err != nil {
				t.Errorf("%s: %s: %v", link.Place, link.Text, err)
			}
		}
	}
	if t.Log(links, "links"); links == 0 {
		t.Error("found no link")
	}
}

func TestPagesThatTheCodeNamesExist(t *testing.T) {
	mentions := 0
	for _, file := range sourceFiles(t) {
		text, err := os.ReadFile(file)
		synth.Must(t, err)
		for _, match := range mentionedPage.FindAllSubmatch(text, -1) {
			mentions++
			if err := follow(".", string(match[1])); err != nil {
				t.Errorf("%s: %s: %v", file, match[1], err)
			}
		}
	}
	if mentions == 0 {
		t.Error("found no mention of a page")
	}
}

// sourceFiles leaves out the providers' bindings, whose comments are other people's.
func sourceFiles(t *testing.T) []string {
	files := []string{"help", "Makefile"}
	synth.Must(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (entry.Name()[0] == '.' || slices.Contains([]string{"internal/providers", "examples/importer/generated"}, path)):
			return fs.SkipDir
		case slices.Contains([]string{".go", ".tmpl", ".sh", ".yaml", ".yml"}, filepath.Ext(path)):
			files = append(files, path)
		}
		return nil
	}))
	return files
}

// follow checks a link within the repository. Tests reach no other host.
func follow(from, link string) error {
	target, err := url.Parse(ownLink.ReplaceAllString(link, "/"))
	if err != nil || target.Scheme != "" {
		return err
	}
	file := from
	if strings.HasPrefix(target.Path, "/") {
		file = filepath.Join(".", target.Path)
	} else if target.Path != "" {
		file = filepath.Join(filepath.Dir(from), target.Path)
	}
	if _, err := os.Stat(file); err != nil || target.Fragment == "" || filepath.Ext(file) != ".md" {
		return err
	}
	text, err := os.ReadFile(file)
	if err == nil && !manual.Parse(file, text).Anchors[target.Fragment] {
		return fmt.Errorf("%s has no such heading", file)
	}
	return err
}
