// Package promises_test holds what users may rely on. Each list in testdata may
// grow, by `make snapshots`, and a line that disappears fails the test.
package promises_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/synth"
)

const module = "github.com/drydock/drydock/"

func TestMain(m *testing.M) { synth.Main(m) }

func TestGoAPI(t *testing.T) {
	public := []string{"config", "constructs", "fault", "preflight", "snapshot", "stacks"}
	args := []string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}
	for _, name := range public {
		args = append(args, module+name)
	}
	listed, err := exec.Command("go", args...).Output()
	synth.Must(t, err)
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exports[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })

	var features []string
	for _, name := range public {
		pkg, err := packages.Import(module + name)
		synth.Must(t, err)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				features = append(features, featuresOf(t, pkg.Scope().Lookup(name))...)
			}
		}
	}
	golden.Promised(t, "testdata/api.txt", features, nil)
}

// featuresOf writes one line for each thing that a program could depend on.
func featuresOf(t *testing.T, object types.Object) []string {
	write := func(of types.Type) string {
		return types.TypeString(withoutNames(of), func(pkg *types.Package) string {
			if strings.Contains(pkg.Path(), "/internal/") {
				t.Errorf("%s exposes a type of %s", object.Name(), pkg.Path())
			}
			return pkg.Name()
		})
	}
	name := object.Pkg().Name() + "." + object.Name()
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, write(object.Type()), object.Val())}
	case *types.TypeName:
		if object.IsAlias() {
			return []string{name + " = " + write(types.Unalias(object.Type()))}
		}
	default:
		return []string{name + " " + write(object.Type())}
	}
	var features []string
	if structure, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		features = append(features, name+" struct")
		for i := range structure.NumFields() {
			if field := structure.Field(i); field.Exported() {
				tag, _, _ := strings.Cut(structure.Tag(i), ` read:"`) // which is only for the reader of files
				features = append(features, strings.TrimSpace(fmt.Sprintf("%s.%s %s %s", name, field.Name(), write(field.Type()), tag)))
			}
		}
	} else {
		features = append(features, name+" "+write(object.Type().Underlying()))
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		// Resolve is the one way from the options to internal/platform, and only our own packages can name its result.
		internal := name+"."+method.Obj().Name() == "config.Platform.Resolve"
		if method.Obj().Exported() && len(method.Index()) == 1 && !internal {
			features = append(features, name+"."+method.Obj().Name()+" "+write(method.Type()))
		}
	}
	return features
}

// withoutNames drops the names of a function's parameters, which no caller depends on.
func withoutNames(of types.Type) types.Type {
	signature, isFunction := of.(*types.Signature)
	if !isFunction {
		return of
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for variable := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", variable.Type()))
		}
		return types.NewTuple(variables...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
}
