package docs_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const examplesDir = "test/docs/testdata/examples"

// examples are the reference's, each under the name of its file. They are tried as blocks of that page.
type examples map[string]string

func readExamples(t *testing.T) examples {
	files, err := os.ReadDir(examplesDir)
	synth.Must(t, err)
	all := examples{}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(examplesDir, file.Name()))
		synth.Must(t, err)
		all[strings.TrimSuffix(file.Name(), ".yaml")] = string(text)
	}
	return all
}

// exampleName is a key's path without its entries and items.
func exampleName(path string) string {
	if path == "" {
		return "top-level"
	}
	return strings.NewReplacer(".NAME", "", "[]", "").Replace(path)
}

// nearest returns the example of the closest section around a key that has one.
func (e examples) nearest(k key) string {
	for name := exampleName(k.path); strings.Contains(name, "."); {
		name = name[:strings.LastIndex(name, ".")]
		if example, found := e[name]; found {
			return example
		}
	}
	return e[exampleName("")]
}

func TestReferenceHasAnExampleOfEachSection(t *testing.T) {
	top, all := topLevel(t), readExamples(t)
	for _, k := range top.keys {
		if k.section != nil && !strings.Contains("\n"+all[k.name], "\n"+k.name+":") {
			t.Errorf("%s/%s.yaml must show %s", examplesDir, k.name, k.name)
		}
	}
	page, err := os.ReadFile(referenceFile)
	synth.Must(t, err)
	for name, example := range all {
		isSection := slices.ContainsFunc(append(top.below(), top), func(k key) bool { return k.section != nil && exampleName(k.path) == name })
		if !isSection || !strings.Contains(string(page), example) {
			t.Errorf("%s/%s.yaml is not in the reference; name it after a heading there", examplesDir, name)
		}
	}
}
