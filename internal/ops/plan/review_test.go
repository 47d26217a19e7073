package plan_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/drydock/drydock/internal/ops/plan"
)

func TestADigestFollowsWhatChanges(t *testing.T) {
	digest := func(before, after string) string {
		return read(t, "addons", update("helm_release", before, after, "")).Digest
	}
	reviewed := digest(`{"values": ["a"], "size": 1}`, `{"values": ["b"], "size": 1}`)
	if digest(`{"values": ["a"], "size": 7}`, `{"values": ["b"], "size": 7}`) != reviewed {
		t.Error("a value that stays changes the digest")
	}
	for what, other := range map[string]string{
		"another hidden value": digest(`{"values": ["a"], "size": 1}`, `{"values": ["c"], "size": 1}`),
		"one more change":      digest(`{"values": ["a"], "size": 7}`, `{"values": ["b"], "size": 1}`),
		"no change":            read(t, "addons").Digest,
	} {
		if other == reviewed {
			t.Errorf("%s has the same digest", what)
		}
	}
}

func TestDriftIsToldFromAnEdit(t *testing.T) {
	const saved = `{"max": 2, "status": "a"}`
	for name, c := range map[string]struct {
		drift, change string
		want          bool
	}{
		"by hand":          {update("aws_any", saved, `{"max": 9}`, ""), update("aws_any", `{"max": 9}`, `{"max": 2}`, ""), true},
		"by hand and edit": {update("aws_any", saved, `{"max": 9}`, ""), update("aws_any", `{"max": 9}`, `{"max": 3}`, ""), false},
		"a computed value": {update("aws_any", saved, `{"max": 2, "status": "b"}`, ""), update("aws_any", `{"max": 2}`, `{"max": 3}`, ""), false},
		"deleted":          {change("aws_any", "delete", ""), change("aws_any", "create", ""), true},
		"new":              {"", change("aws_any", "create", ""), false},
	} {
		var full tfjson.Plan
		if err := json.Unmarshal([]byte(`{"format_version": "1.2", "resource_drift": [`+c.drift+`], "resource_changes": [`+c.change+`]}`), &full); err != nil {
			t.Fatal(err)
		}
		if got := plan.Read("nodes", &full).Changes[0].Drift; got != c.want {
			t.Errorf("%s: drift is %t", name, got)
		}
	}
}

func TestACommentHasLossesFirstAndNoValues(t *testing.T) {
	changes := []string{
		update("aws_any", `{"token": "SECRET", "max_size": 2, "tags": {"version": "SECRET"}}`, `{"token": "SECRET2", "max_size": 3, "tags": {"version": "SECRET2"}}`, ""),
		change("aws_efs_file_system", "delete", ""),
	}
	for range 3000 {
		changes = append(changes, change("aws_subnet", "create", ""))
	}
	text := plan.Comment{Summary: plan.Summary{read(t, "efs", changes...)}, Cost: []string{"$1"}, Warnings: []string{"``` @everyone"}}.String()
	order := regexp.MustCompile("(?s)### Losses.*aws_efs_file_system.*### Changes.*max_size: 2 -> 3.*token changes.*more lines.*### Cost.*### Findings\n\n````text\n``` @everyone\n````\n$")
	if !order.MatchString(text) || strings.Contains(text, "SECRET") || len(text) > 65536 {
		t.Errorf("got %d bytes:\n%.2000s", len(text), text)
	}
}
