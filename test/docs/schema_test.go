package docs_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/internal/input/schema"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/synth"
)

// schemaWriter follows the reader's leniency, so that an editor marks nothing that Drydock accepts.
// No key is required, since a base or a file that extends one may leave any to the other.
type schemaWriter struct {
	t           *testing.T
	allowed     choices
	definitions map[string]*jsonschema.Schema
}

// of describes a key's type, or one of the types inside that.
func (w schemaWriter) of(k key, t reflect.Type) *jsonschema.Schema {
	switch allowed := w.allowed[k.id]; {
	case t.Kind() == reflect.Pointer:
		return w.of(k, t.Elem())
	case t.Kind() == reflect.Struct:
		if w.definitions[t.Name()] == nil {
			w.definitions[t.Name()] = w.ofSection(k)
		}
		return &jsonschema.Schema{Ref: "#/$defs/" + t.Name()}
	case t.Kind() == reflect.Map && allowed != nil:
		return &jsonschema.Schema{Types: []string{"object", "boolean", "null"}, PropertyNames: oneOf(allowed, false)}
	case t.Kind() == reflect.Map:
		return &jsonschema.Schema{Types: []string{"object", "boolean", "null"}, AdditionalProperties: w.of(k, t.Elem())}
	case t.Kind() == reflect.Slice && allowed != nil:
		one := &jsonschema.Schema{Enum: enum(allowed)}
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Types: []string{"array", "null"}, Items: one}, one.CloneSchemas()}}
	case t.Kind() == reflect.Slice:
		list := &jsonschema.Schema{Types: []string{"array", "null"}, Items: w.of(k, t.Elem())}
		if t.Elem().Kind() == reflect.String {
			list.Types = append(list.Types, "string", "number")
		}
		return list
	case allowed != nil:
		return oneOf(allowed, t.Kind() == reflect.Int)
	case t.Kind() == reflect.String:
		return &jsonschema.Schema{Types: []string{"string", "number", "boolean", "null"}}
	case t.Kind() == reflect.Int:
		return &jsonschema.Schema{Types: []string{"integer", "null"}}
	case t.Kind() == reflect.Bool:
		return &jsonschema.Schema{Types: []string{"boolean", "null"}}
	default:
		return &jsonschema.Schema{}
	}
}

// oneOf also admits, without suggesting them, the other spellings of the values and the ways to ask for the default.
func oneOf(allowed []string, isNumber bool) *jsonschema.Schema {
	var numbers []float64
	for _, value := range allowed {
		if number, err := strconv.ParseFloat(value, 64); err == nil {
			numbers = append(numbers, number)
		}
	}
	suggested, others := enum(allowed), append(enum(numbers), "", nil)
	if isNumber {
		suggested, others = enum(numbers), append(enum(allowed), 0, "0", nil)
	}
	return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{{Enum: suggested}, {Enum: others, Extra: map[string]any{"doNotSuggest": true}}}}
}

func enum[T string | float64](values []T) (members []any) {
	for _, value := range values {
		members = append(members, value)
	}
	return members
}

func (w schemaWriter) ofSection(section key) *jsonschema.Schema {
	described := &jsonschema.Schema{
		Types: []string{"object", "boolean", "null"}, Properties: map[string]*jsonschema.Schema{}, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, k := range section.keys {
		described.Properties[k.name] = w.of(k, k.Type)
		described.Properties[k.name].Description = describe(w.t, k, section.keys, w.allowed[k.id]).String()
	}
	return described
}

func TestSchema(t *testing.T) {
	top := topLevel(t)
	w := schemaWriter{t, allowedValues(t), map[string]*jsonschema.Schema{}}
	whole := w.ofSection(top)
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
	for name, example := range readExamples(t) {
		if err := validate(example); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	agreesWithTheLoaderOnChoices(t, top, w.allowed, validate)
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

func agreesWithTheLoaderOnChoices(t *testing.T, top key, allowed choices, validate func(text string) error) {
	p := newProbe(t)
	for _, k := range top.below() {
		if allowed[k.id] == nil {
			continue
		}
		spellings := []string{`""`, "0"}
		if k.Type.Kind() != reflect.Map {
			spellings = append(spellings, "null")
		}
		for _, value := range allowed[k.id] {
			spellings = append(spellings, value, strconv.Quote(value), strings.ToLower(value))
		}
		if k.Type.Kind() == reflect.Slice {
			spellings = append(spellings, "[]", "["+strings.Join(allowed[k.id], ", ")+"]")
		}
		for _, spelling := range distinct(spellings) {
			text, _ := p.configuration(k, spelling, company{})
			if err := validate(text); err != nil && p.mistakes(k, spelling).Err() == nil {
				t.Errorf("the loader takes %s for %s, and the schema does not: %v", spelling, k.path, err)
			}
		}
		if text, _ := p.configuration(k, outsider, company{}); validate(text) == nil {
			t.Errorf("the schema takes %s for %s", outsider, k.path)
		}
	}
}
