package docs_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/test/synth"
)

// key is a field of the options, at one place in drydock.yaml.
type key struct {
	reflect.StructField
	// id is package.Type.Field, which the places that share a struct have in common.
	id string
	// name is the YAML's, and path is like nodeGroups.NAME.allow[].actions.
	name, path string
	comment    string
	// section is the struct that the key holds, if any. sectionPath leads into it, to its keys.
	section     reflect.Type
	sectionPath string
	keys        []key
}

// topLevel returns the key that holds the whole file.
func topLevel(t *testing.T) key {
	platform := reflect.TypeFor[config.Platform]()
	return key{section: platform, keys: keysOf(platform, "", fieldComments(t))}
}

func keysOf(structure reflect.Type, parent string, comments map[string]string) (keys []key) {
	for field := range structure.Fields() {
		switch name := field.Tag.Get("yaml"); name {
		case "", "-":
		case ",inline":
			keys = append(keys, keysOf(field.Type, parent, comments)...)
		default:
			k := key{StructField: field, name: name, path: strings.TrimPrefix(parent+"."+name, ".")}
			k.id = path.Base(structure.PkgPath()) + "." + structure.Name() + "." + field.Name
			k.comment = comments[k.id]
			if k.section, k.sectionPath = structIn(field.Type, k.path); k.section != nil {
				k.keys = keysOf(k.section, k.sectionPath, comments)
			}
			keys = append(keys, k)
		}
	}
	return keys
}

func structIn(t reflect.Type, path string) (reflect.Type, string) {
	switch t.Kind() {
	case reflect.Struct:
		return t, path
	case reflect.Pointer:
		return structIn(t.Elem(), path)
	case reflect.Map:
		return structIn(t.Elem(), path+".NAME")
	case reflect.Slice:
		return structIn(t.Elem(), path+"[]")
	default:
		return nil, ""
	}
}

// below lists the keys at every depth, each before its own.
func (k key) below() (keys []key) {
	for _, inner := range k.keys {
		keys = slices.Concat(keys, []key{inner}, inner.below())
	}
	return keys
}

// valueType is the key's type, less any pointer.
func (k key) valueType() reflect.Type {
	if k.Type.Kind() == reflect.Pointer {
		return k.Type.Elem()
	}
	return k.Type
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
