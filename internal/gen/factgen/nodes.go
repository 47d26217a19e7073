package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"reflect"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/internal/catalog/shape"
	"github.com/drydock/drydock/internal/catalog/upstream"
)

func nodeSettings(all sources) error {
	kubelet, kubeletSource, kubeletErr := kubeletConfiguration()
	nodeadm, nodeadmSource, nodeadmErr := nodeConfig(all)
	settings, bottlerocketSources, bottlerocketErr := bottlerocket(all)
	if err := errors.Join(kubeletErr, nodeadmErr, bottlerocketErr); err != nil {
		return err
	}
	var named []string
	for _, s := range append(bottlerocketSources, nodeadmSource) {
		named = append(named, s.name+", of "+s.date)
	}
	kubeletSource.name = strings.Join(append(named, kubeletSource.name), "; ")
	return write("node-settings", kubeletSource, map[string]*shape.Shape{
		string(upstream.KubeletConfiguration): kubelet, string(upstream.NodeConfig): nodeadm, string(upstream.BottlerocketSettings): settings,
	})
}

func nodeConfig(all sources) (*shape.Shape, source, error) {
	from, err := all.checkout("awslabs/amazon-eks-ami")
	if err != nil {
		return nil, from, err
	}
	var definition struct {
		Spec struct {
			Versions []struct {
				Schema struct{ OpenAPIV3Schema json.RawMessage }
			}
		}
	}
	text, err := os.ReadFile(from.path("nodeadm", "crds", "node.eks.aws_nodeconfigs.yaml"))
	if err == nil {
		err = yaml.Unmarshal(text, &definition)
	}
	if err != nil {
		return nil, from, err
	}
	s, err := shape.FromJSONSchema(definition.Spec.Versions[0].Schema.OpenAPIV3Schema)
	if err != nil {
		return nil, from, err
	}
	closeStructs(s)
	// The definition calls these maps of maps, but nodeadm takes any document.
	spec := s.Fields["spec"]
	spec.Fields["kubelet"].Fields["config"] = shape.Of(shape.Object)
	spec.Fields["containerd"].Fields["baseRuntimeSpec"] = shape.Of(shape.Object)
	return s, from, nil
}

// closeStructs says what a custom resource's schema leaves implied.
func closeStructs(s *shape.Shape) {
	s.Closed = len(s.Fields) > 0
	for _, field := range s.Fields {
		closeStructs(field)
	}
}

// goTypes are the declarations of a Go file, by name.
type goTypes map[string]ast.Expr

func kubeletConfiguration() (*shape.Shape, source, error) {
	from, err := goModule(fmt.Sprintf("k8s.io/kubelet@v0.%d.0", newestMinor))
	if err != nil {
		return nil, from, err
	}
	file, err := parser.ParseFile(token.NewFileSet(), from.path("config", "v1beta1", "types.go"), nil, 0)
	if err != nil {
		return nil, from, err
	}
	types := goTypes{}
	for node := range ast.Preorder(file) {
		if spec, isType := node.(*ast.TypeSpec); isType {
			types[spec.Name.Name] = spec.Type
		}
	}
	s := types.shapeOf(types["KubeletConfiguration"])
	s.Fields["apiVersion"], s.Fields["kind"] = shape.Of(shape.String), shape.Of(shape.String)
	return s, from, nil
}

func (types goTypes) shapeOf(expression ast.Expr) *shape.Shape {
	switch t := expression.(type) {
	case *ast.StarExpr:
		return types.shapeOf(t.X)
	case *ast.ArrayType:
		return &shape.Shape{Kinds: []shape.Kind{shape.Array}, Items: types.shapeOf(t.Elt)}
	case *ast.MapType:
		return &shape.Shape{Kinds: []shape.Kind{shape.Object}, Others: types.shapeOf(t.Value)}
	case *ast.StructType:
		s := &shape.Shape{Kinds: []shape.Kind{shape.Object}, Fields: map[string]*shape.Shape{}, Closed: true}
		for _, field := range t.Fields.List {
			if field.Tag != nil && len(field.Names) > 0 {
				key, _, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
				s.Fields[key] = types.shapeOf(field.Type)
			}
		}
		return s
	case *ast.SelectorExpr:
		if t.Sel.Name == "Duration" {
			return textOf(shape.Duration)
		}
		if t.Sel.Name == "Taint" || strings.HasSuffix(t.Sel.Name, "Configuration") {
			return shape.Of(shape.Object)
		}
	case *ast.Ident:
		if declared, found := types[t.Name]; found {
			return types.shapeOf(declared)
		}
		if kind, basic := basicKinds[strings.TrimRight(t.Name, "0123456789")]; basic {
			return shape.Of(kind)
		}
	}
	return &shape.Shape{}
}

// basicKinds has the basic types of Go and of Rust, without their sizes.
var basicKinds = map[string]shape.Kind{
	"string": shape.String, "String": shape.String, "bool": shape.Boolean, "float": shape.Number,
	"int": shape.Integer, "uint": shape.Integer, "i": shape.Integer, "u": shape.Integer,
}

func textOf(format shape.Format) *shape.Shape {
	return &shape.Shape{Kinds: []shape.Kind{shape.String}, Format: format}
}
