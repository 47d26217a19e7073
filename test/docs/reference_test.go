package docs_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/synth"
)

const referenceFile = "docs/reference.md"

// The options are documented once, on their structs. This page is made from those comments.
func TestReference(t *testing.T) {
	r := reference{t: t, comments: fieldComments(t), described: map[reflect.Type]string{}, text: &strings.Builder{}}
	r.text.WriteString("# Configuration reference\n\nEvery key of `drydock.yaml`, generated from the option structs by `make snapshots`.\n" +
		"[configuration.md](configuration.md) says how the file is read.\n")
	r.section("", reflect.TypeFor[config.Platform]())
	golden.File(t, referenceFile, r.text.String())
}

// fieldComments maps package.Type.Field to its comment.
func fieldComments(t *testing.T) map[string]string {
	comments := map[string]string{}
	files, err := filepath.Glob("con[fs]*/*.go")
	synth.Must(t, err)
	for _, file := range append(files, "preflight/waiver.go") {
		source, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments)
		synth.Must(t, err)
		for node := range ast.Preorder(source) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				if structure, ok := spec.Type.(*ast.StructType); ok {
					for _, field := range structure.Fields.List {
						for _, name := range field.Names {
							comments[source.Name.Name+"."+spec.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
						}
					}
				}
			}
		}
	}
	return comments
}

type reference struct {
	t        *testing.T
	comments map[string]string
	// described holds the heading under which each struct first appears.
	described map[reflect.Type]string
	text      *strings.Builder
}

type option struct {
	reflect.StructField
	key, comment string
}

func (r *reference) options(structure reflect.Type) (options []option) {
	for field := range structure.Fields() {
		switch key := field.Tag.Get("yaml"); key {
		case "", "-":
		case ",inline":
			options = append(options, r.options(field.Type)...)
		default:
			options = append(options, option{field, key, r.comments[path.Base(structure.PkgPath())+"."+structure.Name()+"."+field.Name]})
		}
	}
	return options
}

func (r *reference) section(heading string, structure reflect.Type) {
	options := r.options(structure)
	title := "`" + heading + "`"
	if heading == "" {
		title = "Top level"
	}
	fmt.Fprintf(r.text, "\n## %s\n\n| key | type | required | default | meaning |\n|---|---|---|---|---|\n", title)
	var below []func()
	for _, o := range options {
		kind, inner, suffix := describe(o.Type)
		if o.comment == "" {
			r.t.Errorf("%s.%s has no comment", structure, o.Name)
		}
		meaning, required, byDefault := inColumns(o.key, inYAMLTerms(o, options))
		if own := strings.TrimPrefix(heading+"."+o.key+suffix, "."); inner != nil {
			if _, seen := r.described[inner]; !seen {
				r.described[inner] = own
				below = append(below, func() { r.section(own, inner) })
			}
			anchor := notInAnchors.ReplaceAllString(strings.ToLower(r.described[inner]), "")
			if kind = fmt.Sprintf("[%s](#%s)", kind, anchor); r.described[inner] != own {
				meaning += fmt.Sprintf(" It takes the same keys as [`%s`](#%s).", r.described[inner], anchor)
			}
		}
		fmt.Fprintf(r.text, "| `%s` | %s | %s | %s | %s |\n", o.key, kind, required, byDefault, meaning)
	}
	for _, write := range below {
		write()
	}
}

var (
	notInAnchors    = regexp.MustCompile(`[^\w-]`)
	requiredMention = regexp.MustCompile(` Required(?:[,:]? (.*?))?\.( |$)`)
	defaultMention  = regexp.MustCompile(` Default: (.*?)\.( |$)`)
)

// inColumns takes out of a comment its key, whether that is required, and its default.
func inColumns(key, comment string) (meaning, required, byDefault string) {
	if match := requiredMention.FindStringSubmatch(comment); match != nil {
		comment, required = strings.Replace(comment, match[0], match[2], 1), strings.TrimSuffix("yes, "+match[1], ", ")
	}
	if match := defaultMention.FindStringSubmatch(comment); match != nil {
		comment, byDefault = strings.Replace(comment, match[0], match[2], 1), match[1]
	}
	meaning = regexp.MustCompile("^`"+key+"`,? (is |are )?").ReplaceAllString(comment, "")
	// A value, such as `internal or public`, keeps its spelling.
	if first, _, _ := strings.Cut(meaning, " "); !strings.HasPrefix(comment, "`"+key+"` is ") || slices.Contains(strings.Fields("a added an any how in its like one provisioned put the what where your"), first) {
		meaning = strings.ToUpper(meaning[:min(1, len(meaning))]) + meaning[min(1, len(meaning)):]
	}
	return meaning, required, byDefault
}

// describe names a type, and returns the struct in it, if any, with the path that leads there.
func describe(t reflect.Type) (kind string, inner reflect.Type, suffix string) {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.Struct:
		return "section", t, ""
	case reflect.Map:
		_, inner, _ = describe(t.Elem())
		return "map", inner, ".NAME"
	case reflect.Slice:
		_, inner, _ = describe(t.Elem())
		return "list", inner, "[]"
	default:
		return map[reflect.Kind]string{reflect.String: "text", reflect.Int: "number", reflect.Bool: "true or false"}[t.Kind()], nil, ""
	}
}

// inYAMLTerms puts keys in place of Go's field names, and drops what only Go callers need.
func inYAMLTerms(o option, siblings []option) string {
	comment := strings.NewReplacer(" No tokens.", "", "<", `\<`, "*", `\*`).Replace(o.comment)
	if rest, found := strings.CutPrefix(comment, o.Name); found {
		comment = "`" + o.key + "`" + rest
	}
	for _, sibling := range siblings {
		if sibling.Name != strings.ToUpper(sibling.Name) && sibling.Name != "HyperPod" && sibling.Name != "Lustre" && sibling.Name != "Istio" && sibling.Name != "Spot" && sibling.Name != "Nomad" {
			comment = regexp.MustCompile(`([^.] )`+sibling.Name+`\b`).ReplaceAllString(comment, "$1`"+sibling.key+"`")
		}
	}
	return comment
}
