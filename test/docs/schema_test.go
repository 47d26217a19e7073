package docs_test

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/input/schema"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/synth"
)

// schemaWriter follows the reader's leniency, so that an editor marks nothing that Drydock accepts.
// No key is required, since a base or a file that extends one may leave any to the other.
type schemaWriter struct {
	reference
	choices     map[string][]any
	definitions map[string]*jsonschema.Schema
}

// namedChoices maps each named string type of the constructs to its constants.
func namedChoices(t *testing.T) map[string][]any {
	choices := map[string][]any{}
	files, err := filepath.Glob("constructs/*.go")
	synth.Must(t, err)
	for _, file := range files {
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, 0)
		synth.Must(t, err)
		for node := range ast.Preorder(source) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				kind, named := spec.Type.(*ast.Ident)
				if literal, plain := spec.Values[0].(*ast.BasicLit); named && plain {
					text, _ := strconv.Unquote(literal.Value)
					choices[kind.Name] = append(choices[kind.Name], text)
				}
			}
		}
	}
	return choices
}

func (w schemaWriter) of(t reflect.Type) *jsonschema.Schema {
	switch t.Kind() {
	case reflect.Pointer:
		return w.of(t.Elem())
	case reflect.Struct:
		if w.definitions[t.Name()] == nil {
			w.definitions[t.Name()] = w.ofStruct(t)
		}
		return &jsonschema.Schema{Ref: "#/$defs/" + t.Name()}
	case reflect.Map:
		return &jsonschema.Schema{Types: []string{"object", "boolean", "null"}, AdditionalProperties: w.of(t.Elem())}
	case reflect.Slice:
		list := &jsonschema.Schema{Types: []string{"array", "null"}, Items: w.of(t.Elem())}
		if t.Elem().Kind() == reflect.String {
			list.Types = append(list.Types, "string")
		}
		return list
	case reflect.String:
		if choices := w.choices[t.Name()]; choices != nil {
			return &jsonschema.Schema{Enum: append(choices, nil)}
		}
		return &jsonschema.Schema{Types: []string{"string", "number", "boolean", "null"}}
	case reflect.Int:
		return &jsonschema.Schema{Types: []string{"integer", "null"}}
	case reflect.Bool:
		return &jsonschema.Schema{Types: []string{"boolean", "null"}}
	default:
		return &jsonschema.Schema{}
	}
}

func (w schemaWriter) ofStruct(t reflect.Type) *jsonschema.Schema {
	section := &jsonschema.Schema{
		Types: []string{"object", "boolean", "null"}, Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	options := w.options(t)
	for _, o := range options {
		property := w.of(o.Type)
		property.Description = strings.NewReplacer(`\<`, "<", `\*`, "*").Replace(inYAMLTerms(o, options))
		section.Properties[o.key] = property
	}
	return section
}

func TestSchema(t *testing.T) {
	w := schemaWriter{reference{t: t, comments: fieldComments(t)}, namedChoices(t), map[string]*jsonschema.Schema{}}
	whole := w.ofStruct(reflect.TypeFor[config.Platform]())
	whole.Schema, whole.Title, whole.Types, whole.Defs = "https://json-schema.org/draft/2020-12/schema", "drydock.yaml", []string{"object"}, w.definitions
	text, err := json.MarshalIndent(whole, "", "  ")
	synth.Must(t, err)
	golden.File(t, filepath.Join("internal", "input", "schema", schema.File), string(text)+"\n")

	resolved, err := whole.Resolve(nil)
	synth.Must(t, err)
	validate := func(text string) error {
		var tree any
		synth.Must(t, yaml.Unmarshal([]byte(text), &tree))
		return resolved.Validate(tree)
	}
	for _, name := range synth.Examples(t) {
		if err := validate(synth.ExampleText(t, name)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, name := range []string{"base", "dev", "prod"} {
		text, err := os.ReadFile(filepath.Join("examples", "10-environments", name+".yaml"))
		if err = errors.Join(err, validate(string(text))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	good := synth.ExampleText(t, "01-eks")
	for old, replacement := range map[string]string{"ebsCsi: {}": "ebsCsi:", `"1.36"`: "1.30", "[m7i.large]": "m7i.large"} {
		if err := validate(strings.Replace(good, old, replacement, 1)); err != nil {
			t.Errorf("%s: %v", replacement, err)
		}
	}
	for old, replacement := range map[string]string{"min: 2": "minimum: 2", "max: 4": "os: ubuntu", "ebsCsi: {}": "ebsCsi: [a]"} {
		if validate(strings.Replace(good, old, replacement, 1)) == nil {
			t.Errorf("the schema accepts %q in place of %q", replacement, old)
		}
	}
}
