package scan

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

type object = map[string]any

// Copy writes an output folder's resources, data sources and locals into dir as <stack>/main.tf.
// The scanners get HCL because in JSON Trivy sees no nested block, and Checkov cannot read a file that has a required_version.
func Copy(t testing.TB, outDir, dir string) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(outDir, "stacks", "*", "cdk.tf.json"))
	if err != nil || len(files) == 0 {
		t.Fatalf("%s holds no stack", outDir)
	}
	for _, file := range files {
		var stack struct {
			Locals         object
			Data, Resource map[string]map[string]object
		}
		content, err := os.ReadFile(file)
		must(t, err)
		must(t, json.Unmarshal(content, &stack))
		text := "locals {\n" + body(stack.Locals) + "}\n" + section("data", stack.Data) + section("resource", stack.Resource)
		if _, problems := hclsyntax.ParseConfig([]byte(text), file, hcl.InitialPos); problems.HasErrors() {
			t.Fatal(problems)
		}
		target := filepath.Join(dir, filepath.Base(filepath.Dir(file)))
		must(t, os.MkdirAll(target, 0o755))
		must(t, os.WriteFile(filepath.Join(target, "main.tf"), []byte(text), 0o644))
	}
}

func keys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func section(name string, types map[string]map[string]object) string {
	var text strings.Builder
	for _, kind := range keys(types) {
		for _, label := range keys(types[kind]) {
			for _, meta := range []string{"//", "provider", "provisioner", "lifecycle", "depends_on"} {
				delete(types[kind][label], meta)
			}
			fmt.Fprintf(&text, "%s %q %q {\n%s}\n", name, kind, label, body(types[kind][label]))
		}
	}
	return text.String()
}

// mapArguments hold an object that is a value, and no nested block.
var mapArguments = []string{"tags", "labels", "annotations", "parameters", "data", "capacity", "volume_attributes", "requests", "limits", "input", "node_selector"}

func body(fields object) string {
	var text strings.Builder
	for _, key := range keys(fields) {
		items, isList := fields[key].([]any)
		if !isList {
			items = []any{fields[key]}
		}
		if len(items) == 0 {
			continue
		}
		if _, nested := items[0].(object); !nested || slices.Contains(mapArguments, key) {
			fmt.Fprintf(&text, "%s = %s\n", key, expression(fields[key]))
			continue
		}
		for _, item := range items {
			fmt.Fprintf(&text, "%s {\n%s}\n", key, body(item.(object)))
		}
	}
	return text.String()
}

func expression(value any) string {
	var parts []string
	switch value := value.(type) {
	case string:
		return template(value)
	case []any:
		for _, item := range value {
			parts = append(parts, expression(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case object:
		for _, key := range keys(value) {
			parts = append(parts, template(key)+" = "+expression(value[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	default:
		text, _ := json.Marshal(value) // it came from JSON
		return string(text)
	}
}

func template(text string) string {
	parsed, _ := hclsyntax.ParseTemplate([]byte(text), "", hcl.InitialPos) // Copy parses the result
	source := func(part hclsyntax.Expression) string { return string(part.Range().SliceBytes([]byte(text))) }
	switch parsed := parsed.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return source(parsed.Wrapped)
	case *hclsyntax.TemplateExpr:
		var quoted strings.Builder
		for _, part := range parsed.Parts {
			if literal, plain := part.(*hclsyntax.LiteralValueExpr); plain && literal.Val.Type() == cty.String {
				escaped := hclwrite.TokensForValue(literal.Val).Bytes()
				quoted.Write(escaped[1 : len(escaped)-1])
			} else {
				quoted.WriteString("${" + source(part) + "}")
			}
		}
		return `"` + quoted.String() + `"`
	default:
		return text
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
