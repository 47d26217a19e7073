package docs_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

func TestDocsHaveValidYAMLAndLinks(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	synth.Must(t, err)
	blocks := 0
	for _, page := range append(pages, "README.md") {
		text, err := os.ReadFile(page)
		synth.Must(t, err)
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllSubmatch(text, -1) {
			blocks++
			// A block stands in for the same sections of example 01.
			var whole, part map[string]yaml.Node
			synth.Must(t, yaml.Unmarshal([]byte(synth.ExampleText(t, "01-eks")), &whole))
			synth.Must(t, yaml.Unmarshal(block[1], &part))
			maps.Copy(whole, part)
			merged, err := yaml.Marshal(whole)
			synth.Must(t, err)
			file := synth.Project(t, string(merged))
			synth.Must(t, os.CopyFS(filepath.Dir(file), os.DirFS(filepath.Join("examples", "10-environments"))))
			if _, faults := config.Load(file); faults.Err() != nil {
				t.Errorf("%s:\n%s\n%v", page, block[1], faults.Err())
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([^)#]+)`).FindAllSubmatch(text, -1) {
			if target := string(link[1]); !strings.Contains(target, "://") {
				if _, err := os.Stat(filepath.Join(filepath.Dir(page), target)); err != nil {
					t.Errorf("%s: %v", page, err)
				}
			}
		}
	}
	if blocks == 0 {
		t.Error("found no YAML")
	}
}
