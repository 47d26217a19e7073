package docs_test

import (
	"maps"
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
				given, text := sections(t, block.Text), "extends: completion.yaml\n"+block.Text
				if block.Language == "yaml" {
					text = withExample01(t, block.Text)
				} else if !slices.ContainsFunc(keys, func(k key) bool { return given.has(k.name) }) {
					return
				}
				blocks++
				try(t, configuration{projectOf(t, text), promisedError(page.Blocks[i:])})
			})
		}
	}
	if t.Log(blocks, "configurations"); blocks == 0 {
		t.Error("found no configuration")
	}
}

type topSections map[string]yaml.Node

func (s topSections) has(name string) bool { return s[name].Kind != 0 }

func sections(t *testing.T, text string) (all topSections) {
	t.Helper()
	synth.Must(t, yaml.Unmarshal([]byte(text), &all))
	return all
}

func withExample01(t *testing.T, text string) string {
	whole, part := sections(t, synth.ExampleText(t, "01-eks")), sections(t, text)
	if part.has("name") && part.has("region") && part.has("network") {
		return text
	}
	maps.Copy(whole, part)
	merged, err := yaml.Marshal(whole)
	synth.Must(t, err)
	return string(merged)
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
