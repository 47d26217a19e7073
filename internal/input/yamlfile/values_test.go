package yamlfile

import (
	"encoding/binary"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
)

func checkValue(t *testing.T, content string, want platform) {
	t.Helper()
	got, doc, faults := read[platform](file, []byte(content))
	if doc == nil || len(faults) > 0 {
		t.Fatalf("faults: %v", faults)
	}
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(group{})); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func network(zones []string, ports []int) (p platform) {
	p.Network.Zones, p.Network.Ports = zones, ports
	return p
}

func TestValues(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		want    platform
	}{
		"text as written": {
			"cluster: {version: 1.30}\ntags: {a: 012345678901, b: true, c: null, d: 'null', 1.10: 0x1F, on: 2026-01-02, 'a:b': }",
			platform{Cluster: &cluster{"1.30"}, Tags: map[string]string{
				"a": "012345678901", "b": "true", "c": "", "d": "null", "1.10": "0x1F", "on": "2026-01-02", "a:b": "",
			}},
		},
		"templates stay text": {"name: |\n  ${a} %{b} \\n \"c\"\n", platform{Name: "${a} %{b} \\n \"c\"\n"}},
		"booleans": {
			"protect: OFF\ngroups: {a: {spot: Yes}, b: {spot: 'tRUE'}}",
			platform{Protect: new(false), Groups: map[string]group{"a": {Spot: true}, "b": {Spot: true}}},
		},
		"numbers are decimal": {
			"groups: {a: {min: 010, max: '0'}}",
			platform{Groups: map[string]group{"a": {size: size{10, new(0)}}}},
		},
		"null is not given":  {"protect:\ntags:\nnetwork: {zones: }\ngroups: {a: {max: ~}}", platform{Groups: map[string]group{"a": {}}}},
		"list of one":        {"network: {zones: a, ports: 80}", network([]string{"a"}, []int{80})},
		"empty list":         {"network: {zones: []}", network([]string{}, nil)},
		"empty section":      {"cluster:", platform{Cluster: &cluster{}}},
		"section turned on":  {"cluster: true", platform{Cluster: &cluster{}}},
		"section turned off": {"cluster: false", platform{}},
		"entries with defaults": {
			"groups: {a: , b: true}\nextras: {c: , d: false}",
			platform{Groups: map[string]group{"a": {}, "b": {}}, Extras: map[string]*cluster{"c": {}}},
		},
		"anchors and merges": {
			"x-a: &a {min: 1, spot: true}\nx-b: &b {<<: *a, min: 2, max: 5}\ngroups:\n  one: *a\n  two: {max: 9, <<: *b}\n  three: {<<: [*a, *b]}",
			platform{Groups: map[string]group{
				"one": {size{1, nil}, true}, "two": {size{2, new(9)}, true}, "three": {size{1, new(5)}, true},
			}},
		},
		"empty documents": {"%YAML 1.2\n---\n# none\n---\nname: a\n...\n---\n", platform{Name: "a"}},
		"free form": {
			"values:\n  types: [a, 1, -2.5, true, tRUE, ~, '1', !!str 2, 2026-01-02, {a: []}]\n  none:",
			platform{Values: values{
				"types": []any{"a", int64(1), -2.5, true, "tRUE", nil, "1", "2", "2026-01-02", map[string]any{"a": []any{}}},
				"none":  nil,
			}},
		},
	} {
		t.Run(name, func(t *testing.T) { checkValue(t, c.content, c.want) })
	}
}

func TestVerbatimValuesKeepTheirSpelling(t *testing.T) {
	got, _, faults := readContent[platform](&reader{file: file, verbatim: true}, []byte("values: {on: [1.30, 1e3, 007, 0x1F, .inf, “a”, 2, 2.5, off]}"))
	want := values{"on": []any{json.Number("1.30"), json.Number("1e3"), "007", "0x1F", ".inf", "“a”", int64(2), 2.5, false}}
	if diff := cmp.Diff(want, got.Values); diff != "" || len(faults) > 0 {
		t.Errorf("%v (-want +got):\n%s", faults, diff)
	}
}

const (
	sampleYAML = `# A comment.
name: "é/🚢"
protect:
cluster:
  version: 1.30 # another
x-small: &small {min: 1}
groups:
  a: {<<: *small, spot: true}
values:
  script: |
    one
    two
  list:
    - 1.5
    - "2"
`
	sampleJSON = `	{
	"name": "\u00e9\/\ud83d\udea2",
	"protect": null,
	"cluster": {"version": 1.30},
	"groups": {"a": {"min": 1, "spot": true}},
	"values": {"script": "one\ntwo\n", "list": [1.5, "2"]}
}
`
)

const byteOrderMark = "\uFEFF"

func inUTF16(text string, order binary.AppendByteOrder) string {
	var content []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		content = order.AppendUint16(content, unit)
	}
	return string(content)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := platform{
		Name:    "é/🚢",
		Cluster: &cluster{"1.30"},
		Groups:  map[string]group{"a": {size{Min: 1}, true}},
		Values:  values{"script": "one\ntwo\n", "list": []any{1.5, "2"}},
	}
	for format, text := range map[string]string{"YAML": sampleYAML, "JSON": sampleJSON} {
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		for form, content := range map[string]string{
			"UTF-8":             text,
			"UTF-8 with BOM":    byteOrderMark + text,
			"CRLF":              crlf,
			"CR":                strings.ReplaceAll(text, "\n", "\r"),
			"UTF-16LE with BOM": inUTF16(byteOrderMark+crlf, binary.LittleEndian),
			"UTF-16BE with BOM": inUTF16(byteOrderMark+crlf, binary.BigEndian),
		} {
			t.Run(format+" in "+form, func(t *testing.T) { checkValue(t, content, want) })
		}
	}
}
