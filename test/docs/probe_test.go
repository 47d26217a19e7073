package docs_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/lustre"
	"github.com/drydock/drydock/test/synth"
)

// company is what else a file must say for the loader to take a value: keys beside it, or other sections.
type company struct{ siblings, sections string }

// companiesOf lists the settings in which to try a key. Each of its values must load in one of them.
func companiesOf(k key) (all []company) {
	switch {
	case strings.HasPrefix(k.name, "windows"):
		return []company{{siblings: "os: windows"}}
	case k.name == "spotAllocationStrategy":
		return []company{{siblings: "{selfManaged: true, spot: true}"}}
	case k.path == "cluster.subnets":
		return []company{{sections: "network: {zones: [us-west-2a, us-west-2b], controlPlaneSubnets: true}"}}
	case k.name == "provisioner":
		return []company{{sections: `cluster: {version: "1.36", autoMode: {}}`}}
	case strings.HasPrefix(k.id, lustreOptions) && catalogued[k.id] != nil:
		for _, deployment := range slices.Sorted(maps.Keys(lustre.Kinds)) {
			for _, storage := range slices.Sorted(maps.Keys(lustre.Kinds[deployment])) {
				all = append(all, company{siblings: fmt.Sprintf("{deploymentType: %s, storageType: %s}", deployment, storage)})
			}
		}
		return all
	default:
		return []company{{}}
	}
}

// probe asks the loader what it makes of a value.
type probe struct {
	*testing.T
	examples examples
	file     string
}

func newProbe(t *testing.T) probe { return probe{t, readExamples(t), projectOf(t, "")} }

// configuration gives a key a value in its section's example, and says where that is. A map gets it as the key of an entry.
func (p probe) configuration(k key, value string, c company) (string, fault.Path) {
	whole := parseYAML(p.T, withExample01(p.T, p.examples.nearest(k)))
	parent, path := whole, fault.Path{}
	steps := strings.Split(strings.ReplaceAll(k.path, "[]", ".[]"), ".")
	for _, step := range steps[:len(steps)-1] {
		parent, step = descend(parent, step)
		path = append(path, step)
	}
	p.add(whole, c.sections)
	p.add(parent, c.siblings)
	if k.Type.Kind() == reflect.Map {
		value = "{" + value + ": " + strings.Repeat("a", 64) + "}" // as long as a checksum
	}
	*entry(parent, k.name) = *parseYAML(p.T, value)
	return printYAML(p.T, whole), append(path, k.name)
}

// mistakes returns those that the loader finds at the key, or none if some company makes it take the value.
func (p probe) mistakes(k key, value string) (found fault.List) {
	for _, c := range companiesOf(k) {
		text, path := p.configuration(k, value, c)
		synth.Must(p.T, os.WriteFile(p.file, []byte(text), 0o600))
		_, found = config.Load(p.file)
		found = slices.DeleteFunc(found, func(f fault.Fault) bool {
			return f.Warning || len(f.Path) < len(path) || !slices.Equal(f.Path[:len(path)], path)
		})
		if len(found) == 0 {
			break
		}
	}
	return found
}

func (p probe) add(mapping *yaml.Node, entries string) {
	for pair := range slices.Chunk(parseYAML(p.T, cmp.Or(entries, "{}")).Content, 2) {
		*entry(mapping, pair[0].Value) = *pair[1]
	}
}

// descend takes one step of a key's path, and returns it as a fault would name it. NAME and [] lead to the first that there is.
func descend(node *yaml.Node, step string) (*yaml.Node, string) {
	switch {
	case step == "[]":
		if node.Kind = yaml.SequenceNode; len(node.Content) == 0 {
			node.Content = []*yaml.Node{{Kind: yaml.MappingNode}}
		}
		return node.Content[0], fault.Index(0)
	case step == "NAME" && len(node.Content) > 0:
		step = node.Content[0].Value
	case step == "NAME":
		step = "probe"
	}
	return entry(node, step), step
}
