// Package yamlfile reads a YAML or JSON file into a struct, strictly, and
// reports every mistake with its position and a remedy.
//
// Fields are matched by their `yaml:"key"` tags; `yaml:",inline"` flattens a
// struct, and fields with no tag or `yaml:"-"` are never read. A field may be:
//
//   - a string, which takes the text as written, so that 1.30 is not 1.3;
//   - a bool or a decimal int, or a pointer to one, which is nil when not given;
//   - a slice, for which a lone scalar is a list of one;
//   - a map with string keys;
//   - a struct, or a pointer to one, which an empty value or true turns on and false turns off;
//   - a map of any, for free-form values, which are read as Helm reads them.
//
// A tag `read:"path"` makes a field's relative paths absolute, each from the folder of the file that
// holds it. So does `read:"localPath"` for text that starts with ./ or ../, and `read:"terraform"` marks
// free-form values that are meant for Terraform.
//
// Top-level keys that start with "x-" are ignored, as a home for anchors. The key
// `extends` names files that this one is laid over.
package yamlfile

import (
	"os"
	"reflect"

	"github.com/drydock/drydock/fault"
)

// Read decodes the file at path. The document is nil only if a file could not
// be read or parsed at all. Otherwise value is filled as far as it could be, so
// that the caller can validate it and pass all the faults to Document.Locate.
func Read[T any](path string) (value T, doc *Document, faults fault.List) {
	return readFile[T](&reader{file: path})
}

// ReadVerbatim is Read for a file that a program wrote, and that is not meant for Helm:
// free-form keys and numbers keep their spelling, and no text is taken for a slip.
func ReadVerbatim[T any](path string) (value T, doc *Document, faults fault.List) {
	return readFile[T](&reader{file: path, verbatim: true})
}

func readFile[T any](r *reader) (value T, doc *Document, faults fault.List) {
	content, refusal := load(r.file)
	if refusal != nil {
		return value, nil, refusal.in(r.file)
	}
	return readContent[T](r, content)
}

func readContent[T any](r *reader, content []byte) (value T, doc *Document, faults fault.List) {
	named := layer{file: r.file, root: r.expandFile(r.file, content)}
	named.info, _ = os.Stat(named.file) // without it, a cycle is found one step later
	if named.root == nil || !r.collect(named, nil) {
		return value, nil, r.faults
	}
	doc = &Document{}
	for _, l := range r.layers {
		doc.files, doc.root = append(doc.files, l.file), r.overlay(doc.root, l.root, reflect.TypeFor[T](), nil)
	}
	r.decode(doc.root, reflect.ValueOf(&value).Elem(), nil, nil)
	return value, doc, doc.Locate(append(r.faults, r.warnings...))
}
