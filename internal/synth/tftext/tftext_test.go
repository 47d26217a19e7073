package tftext

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const token = "${TfToken[TOKEN.7]}"

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"":                  "",
		`$HOME 5% "a" \n }`: `$HOME 5% "a" \n }`,
		"${HOME}":           `${"$"}{HOME}`,
		"$${HOME}":          `${"$$"}{HOME}`,
		"%{ if x }":         `${"%"}{ if x }`,
		token:               token,
		"$" + token + "${":  `${"$"}` + token + `${"$"}{`,
		"a\rb" + token:      `a${"\r"}b` + token,
		"$\r":               `${"$\r"}`,
		"\ufeffa\ufeff":     `${"\ufeff"}a` + "\ufeff",
	} {
		if got := Escape(text); got != want {
			t.Errorf("Escape(%q) = %q, want %q", text, got, want)
		}
	}
}

func hostileTexts(count int, more ...string) []string {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := append([]string{"$", "%", "{", "}", "${", "%{", `${"$"}`, `"`, `\`, `\r`, "\n", "\r", "~", " ", "a", "\ufeff", "\u2028"}, more...)
	texts := make([]string, count)
	for i := range texts {
		for range 1 + random.IntN(7) {
			texts[i] += pieces[random.IntN(len(pieces))]
		}
	}
	return texts
}

func TestOnlyTokensStayLiveAndUnescapeRestoresTheText(t *testing.T) {
	for _, text := range hostileTexts(3000, token) {
		template := Escape(text)
		if got := Unescape(template); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
		rest := quotedRun.ReplaceAllString(template, "_")
		if strings.Count(rest, "${") != strings.Count(text, token) || strings.Contains(rest, "%{") || strings.Contains(rest, "$${") {
			t.Fatalf("%q became %q, in which more or less than its tokens is live", text, template)
		}
	}
}

func TestIsToken(t *testing.T) {
	for text, want := range map[string]bool{"a" + token: true, "#{TfToken[TOKEN.1]}": true, "${var.a}": false} {
		if IsToken(text) != want {
			t.Errorf("IsToken(%q) = %t", text, !want)
		}
	}
}

func TestFields(t *testing.T) {
	if Ptr("") != nil || List(nil) != nil || Map(nil, map[string]string{}) != nil {
		t.Error("an empty value must leave its field unset")
	}
	escaped := new(`${"$"}{a}`)
	got := []any{Ptr("${a}"), List([]string{"${a}", ""}), Map(map[string]string{"${a}": "", "b": "first"}, map[string]string{"b": "${a}"})}
	want := []any{escaped, &[]*string{escaped, new("")}, &map[string]*string{*escaped: new(""), "b": escaped}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
