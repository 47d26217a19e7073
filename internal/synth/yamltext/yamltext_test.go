package yamltext

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
	helmyaml "sigs.k8s.io/yaml"
)

func TestMarshal(t *testing.T) {
	long := strings.Repeat("word ", 40) + "${TfToken[TOKEN.1]}"
	got := Must(map[string]any{
		"version": "1.30", "on": "yes", "1": nil, "a.b/c": true, "long": long, "empty": map[string]int{},
		"numbers": []any{int64(9007199254740993), 0.5, 1e21, -1.5e-7},
	})
	want := `"1": null
a.b/c: true
empty: {}
long: "` + long + `"
numbers:
  - 9007199254740993
  - 0.5
  - 1.0e+21
  - -1.5e-7
"on": "yes"
version: "1.30"
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMarshalRefusesWhatJSONCannotHold(t *testing.T) {
	if text, err := Marshal(make(chan int)); err == nil {
		t.Errorf("got %q, want an error", text)
	}
}

func TestTextStaysTextInBothParsers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := []string{"y", "No", "null", "~", "0x1", "010", "1e3", "2024-01-01", "=", ": ", " #", "- ", "*a", "!!", "\n", "\r", "\t", `"`, "'", `\`, "\x00", "\u0085", "\u2028", "😀", " "}
	text := func() (text string) {
		for range random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 500 {
		want := map[string]any{text(): text(), text(): []any{text()}}
		written := Must(want)
		var modern, helm map[string]any
		if err := yaml.Unmarshal([]byte(written), &modern); err != nil || !cmp.Equal(want, modern) {
			t.Fatalf("YAML 1.2 reads %q as %q (%v)", written, modern, err)
		}
		if err := helmyaml.Unmarshal([]byte(written), &helm); err != nil || !cmp.Equal(want, helm) {
			t.Fatalf("Helm reads %q as %q (%v)", written, helm, err)
		}
	}
}

func TestTerraformHasNothingToCompose(t *testing.T) {
	want := map[string]string{"e\u0301": "e\u0301 \U0001F6A2 \\u0301"}
	text := Must(want)
	var got map[string]string
	if err := yaml.Unmarshal([]byte(text), &got); err != nil || !maps.Equal(got, want) || !norm.NFC.IsNormalString(text) {
		t.Errorf("%q is read as %q: %v", text, got, err)
	}
}
