package docs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/manual"
	"github.com/drydock/drydock/test/synth"
)

func TestConfigurationsLoad(t *testing.T) {
	eachConfiguration(t, func(t *testing.T, c configuration) {
		_, faults := config.Load(c.file)
		synth.Must(t, faults.Err())
	})
}

type configuration struct {
	file string
	// finding is how preflight's error begins, for a block that shows a mistake.
	finding string
}

// promisedError reads that from the block after the first, or else from a comment in the first that says "# an error".
func promisedError(blocks []manual.Block) string {
	const prefix = "error "
	if len(blocks) > 1 && strings.HasPrefix(blocks[1].Text, prefix) {
		firstLine, _, _ := strings.Cut(blocks[1].Text, "\n")
		return firstLine
	}
	if strings.Contains(blocks[0].Text, "# an error") {
		return prefix
	}
	return ""
}

// eachConfiguration makes a project of each block of drydock.yaml in the pages.
//
// A block marked yaml is a whole file, or stands in for the same sections of example 01. One marked yml is either some other
// program's, and need only be YAML, or leaves out required keys, which completion.yaml has.
func eachConfiguration(t *testing.T, try func(*testing.T, configuration)) {
	keys, blocks := topLevel(t).keys, 0
	for _, page := range manual.Pages(t, ".") {
		for i, block := range page.Blocks {
			if block.Language != "yaml" && block.Language != "yml" {
				continue
			}
			t.Run(block.Place, func(t *testing.T) {
				given, text := parseYAML(t, block.Text), "extends: [completion.yaml, block.yaml]"
				if block.Language == "yaml" {
					text = withExample01(t, block.Text)
				} else if !slices.ContainsFunc(keys, func(k key) bool { return lookUp(given, k.name) != nil }) {
					return
				}
				blocks++
				file := projectOf(t, text)
				synth.Files{"block.yaml": block.Text}.Write(t, filepath.Dir(file))
				try(t, configuration{file, promisedError(page.Blocks[i:])})
			})
		}
	}
	if t.Log(blocks, "configurations"); blocks == 0 {
		t.Error("found no configuration")
	}
}

func withExample01(t *testing.T, text string) string {
	whole, part := parseYAML(t, synth.ExampleText(t, "01-eks")), parseYAML(t, text)
	if lookUp(part, "name") != nil && lookUp(part, "region") != nil && lookUp(part, "network") != nil {
		return text
	}
	// The block comes last and keeps its order, so that its anchors stay above their aliases.
	for pair := range slices.Chunk(whole.Content, 2) {
		if lookUp(part, pair[0].Value) == nil {
			text = printYAML(t, &yaml.Node{Kind: yaml.MappingNode, Content: pair}) + text
		}
	}
	return text
}

// projectOf returns the path of a configuration that has beside it the files which the pages name.
func projectOf(t *testing.T, text string) string {
	authority, err := os.ReadFile("test/synth/testdata/ca.pem")
	synth.Must(t, err)
	file := synth.Files{"example.yaml": synth.ExampleText(t, "01-eks"), "corp-root.pem": string(authority)}.Project(t, text)
	for _, folder := range []string{"examples/10-environments", "test/docs/testdata/project"} {
		synth.Must(t, os.CopyFS(filepath.Dir(file), os.DirFS(folder)))
	}
	return file
}
