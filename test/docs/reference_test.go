package docs_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/manual"
)

const (
	referenceFile         = "docs/reference.md"
	referenceIntroduction = `# Configuration reference

Every key of ~drydock.yaml~, generated from the code by ~make snapshots~. [configuration.md](configuration.md) says how the file is read.

- ~NAME~ in a heading stands for a name of your choice, and ~[]~ for each item of a list.
- A required key is required only if its section is there.
- Where values are listed, the key takes no others. A list takes any of them, and some need another key to match.
- The first example is a whole file. Each of the others takes the place of the same sections in [examples/01-eks.yaml](../examples/01-eks.yaml).
`
)

// Keys that several places share are described at the first of them, unless one of these is a likelier place to look.
var homes = []string{"addons.coredns", "addons.eks.NAME", "identities.NAME.allow[]"}

// The options are documented once, on their structs. This page is made from those comments.
func TestReference(t *testing.T) {
	top := topLevel(t)
	r := reference{t: t, allowed: allowedValues(t), examples: readExamples(t), home: map[reflect.Type]string{}, text: &strings.Builder{}}
	for _, k := range top.below() {
		if k.section != nil && (r.home[k.section] == "" || slices.Contains(homes, k.sectionPath)) {
			r.home[k.section] = k.sectionPath
		}
	}
	r.text.WriteString(strings.ReplaceAll(referenceIntroduction, "~", "`"))
	r.section("Top level", top)
	golden.File(t, referenceFile, r.text.String())
}

type reference struct {
	t        *testing.T
	allowed  choices
	examples examples
	// home holds the heading under which each struct is described.
	home map[reflect.Type]string
	text *strings.Builder
}

func (r reference) section(title string, section key) {
	fmt.Fprintf(r.text, "\n## %s\n\n", title)
	r.table(section.keys)
	r.example(section)
	for _, k := range section.keys {
		switch heading := "`" + k.sectionPath + "`"; {
		case k.section == nil:
		case r.home[k.section] == k.sectionPath:
			r.section(heading, k)
		case r.examples[exampleName(k.path)] != "":
			fmt.Fprintf(r.text, "\n## %s\n\n%s\n", heading, r.sameKeys(k))
			r.example(k)
		}
	}
}

func (r reference) example(section key) {
	if example := r.examples[exampleName(section.path)]; example != "" {
		fmt.Fprintf(r.text, "\n```yaml\n%s```\n", example)
	}
}

// table has a column for the allowed values only if some key needs it.
func (r reference) table(keys []key) {
	hasChoices := slices.ContainsFunc(keys, func(k key) bool { return r.allowed[k.id] != nil })
	row := func(cells ...string) {
		if !hasChoices {
			cells = slices.Delete(cells, 2, 3)
		}
		fmt.Fprintf(r.text, "| %s |\n", strings.NewReplacer("<", `\<`, "*", `\*`).Replace(strings.Join(cells, " | ")))
	}
	row("key", "type", "allowed values", "required", "default", "meaning")
	row(slices.Repeat([]string{"---"}, 6)...)
	for _, k := range keys {
		d, kind := describe(r.t, k, keys, r.allowed[k.id]), typeName(k.Type)
		if k.section != nil {
			kind = fmt.Sprintf("[%s](#%s)", kind, manual.Slug(r.home[k.section]))
			if r.home[k.section] != k.sectionPath {
				d.meaning += " " + r.sameKeys(k)
			}
		}
		if slices.Contains(r.allowed[k.id], d.byDefault) {
			d.byDefault = "`" + d.byDefault + "`"
		}
		row("`"+k.name+"`", kind, r.choicesOf(k), d.required, d.byDefault, d.meaning)
	}
}

func (r reference) sameKeys(k key) string {
	subject := "Each"
	if k.sectionPath == k.path {
		subject = "It"
	}
	return fmt.Sprintf("%s takes the keys of [`%s`](#%s).", subject, r.home[k.section], manual.Slug(r.home[k.section]))
}

func (r reference) choicesOf(k key) string {
	switch listed := "`" + strings.Join(r.allowed[k.id], "`, `") + "`"; {
	case r.allowed[k.id] == nil:
		return ""
	case k.id == waivedRule:
		return "the ids in [rules.md](rules.md)"
	case k.Type.Kind() == reflect.Map:
		return "as keys: " + listed
	default:
		return listed
	}
}

func typeName(t reflect.Type) string {
	if t.Kind() == reflect.Pointer {
		return typeName(t.Elem())
	}
	return map[reflect.Kind]string{
		reflect.Struct: "section", reflect.Map: "map", reflect.Slice: "list", reflect.String: "text", reflect.Int: "number", reflect.Bool: "true or false",
	}[t.Kind()]
}
