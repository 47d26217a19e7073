package tfmodel

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

// Evaluation is some root modules, in the order in which they are applied, as an engine has evaluated them.
type Evaluation struct {
	Roots []Root `json:"evaluatedRoots"`
	// Unknowns is the pattern of the texts that stand for something unknown, whether or not an Instance lists them.
	Unknowns string `json:"unknowns"`
}

// Root is one root module.
type Root struct {
	Name string `json:"name"`
	// Dir is where its relative paths start.
	Dir       string     `json:"dir"`
	Instances []Instance `json:"instances"`
	// Partial is set if it has resources that Instances lacks.
	Partial bool `json:"partial,omitempty"`
}

// Instance is one instance of a resource or a data source, or a provider's configuration.
type Instance struct {
	Address string `json:"address"`
	// Type and Name are those of a Block.
	Type      string         `json:"type"`
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments"`
	// Computed gives, for each text that stands for one of its computed attributes, that attribute.
	Computed map[string]string `json:"computed,omitempty"`
	// Provider and Waits are addresses of other instances.
	Provider string   `json:"provider,omitempty"`
	Waits    []string `json:"waits,omitempty"`
	Imported bool     `json:"imported,omitempty"`
	// Ignored is its ignore_changes.
	Ignored []string `json:"ignored,omitempty"`
	// Unsure is set if its code was not at hand, so that it may wait for more, and ignore more, than is listed.
	Unsure bool   `json:"unsure,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	// CalledFrom is the root module's call that leads to it, as file:line.
	CalledFrom string `json:"calledFrom,omitempty"`
}

func loadEvaluation(file string) (*Model, error) {
	var evaluation Evaluation
	content, err := os.ReadFile(file)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(content))
		decoder.UseNumber()
		err = decoder.Decode(&evaluation)
	}
	pattern, patternErr := regexp.Compile(evaluation.Unknowns)
	if err != nil || patternErr != nil || len(evaluation.Roots) == 0 {
		return nil, fmt.Errorf("%s is a file; give the folder that `cdktf synth` writes, such as cdktf.out", file)
	}
	m := &Model{byType: map[string][]*Block{}, interned: map[unknown]Value{}}
	standIns := map[string]string{}
	for _, root := range evaluation.Roots {
		s := &Stack{model: m, Name: root.Name, Dir: root.Dir, DependsOn: slices.Clone(m.Stacks), blocks: map[string]*Block{}}
		m.Stacks, m.partial = append(m.Stacks, s), m.partial || root.Partial
		for i := range root.Instances {
			b := s.addInstance(&root.Instances[i])
			for _, text := range sortedKeys(b.instance.Computed) {
				standIns[text] = cmp.Or(standIns[text], m.unknownOf(unknown{block: b, attribute: b.instance.Computed[text]}).Text())
			}
		}
	}
	m.markStandIns(standIns, pattern)
	return m, nil
}

func (s *Stack) addInstance(instance *Instance) *Block {
	body := jsonObject{}
	maps.Copy(body, instance.Arguments)
	b := &Block{
		Stack: s, Type: instance.Type, Name: instance.Name, Imported: instance.Imported, instance: instance, body: body, values: map[string]Value{},
		managed: instance.Type != Provider && !strings.HasPrefix(instance.Type, "data."),
	}
	s.blocks[b.Address()] = b
	s.model.byType[b.Type] = append(s.model.byType[b.Type], b)
	return b
}

// markStandIns has the model turn each stand-in in a text into a marker.
func (m *Model) markStandIns(markers map[string]string, others *regexp.Regexp) {
	var pairs []string
	// Where two begin alike, the first that is listed wins.
	for _, text := range slices.SortedFunc(maps.Keys(markers), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, text, markers[text])
	}
	listed := strings.NewReplacer(pairs...)
	m.mark = func(text string) string {
		return others.ReplaceAllStringFunc(listed.Replace(text), func(standIn string) string {
			return m.unknownOf(unknown{attribute: "unknown", key: standIn, unevaluated: true}).Text()
		})
	}
}

// withMarkers reads a text that may hold stand-ins.
func (m *Model) withMarkers(text string) Value {
	if m.mark != nil {
		text = m.mark(text)
	}
	return m.text(text)
}
