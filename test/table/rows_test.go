// Package table_test makes docs/mistakes.md by putting each mistake to each tool. `make mistakes` runs it.
package table_test

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/mistakes"
)

const (
	// refusalsFile holds each row's last result, so that one row can be rehearsed again by itself.
	refusalsFile = "testdata/refusals.json"
	importRow    = 33
)

func rows() []mistakes.Mistake {
	listed := slices.DeleteFunc(append(mistakes.All(), droppedSection), func(m mistakes.Mistake) bool { return m.Row == 0 })
	slices.SortFunc(listed, func(a, b mistakes.Mistake) int { return cmp.Compare(a.Row, b.Row) })
	return listed
}

// droppedSection is a mistake of change alone: what it synthesizes is a good platform.
var droppedSection = mistakes.Mistake{
	Row: 36, Title: "A section is deleted while its stack is deployed", Platform: "lustre",
	Cause: "the configuration no longer has these stacks",
	Break: func(*mistakes.Output) {},
}

func readRefusals(t *testing.T) (refusals map[string]string) {
	t.Helper()
	text, err := os.ReadFile(refusalsFile)
	if err == nil {
		err = json.Unmarshal(text, &refusals)
	}
	if err != nil {
		t.Fatal(err)
	}
	return refusals
}

func namesCause(m mistakes.Mistake, refusal string) bool {
	return m.Cause != "" && strings.Contains(refusal, m.Cause)
}

// keepsCatch fails the test if the rehearsal should name the mistake and does not. -update does not excuse that.
func keepsCatch(t *testing.T, m mistakes.Mistake, refusal string) bool {
	t.Helper()
	lost := m.Cause != "" && !namesCause(m, refusal)
	if lost {
		t.Errorf("row %d: the rehearsal must say %q, but said %q", m.Row, m.Cause, refusal)
	}
	return !lost
}

func TestRecordedRefusalsNameTheirCauses(t *testing.T) {
	refusals := readRefusals(t)
	for _, m := range rows() {
		refusal, rehearsed := refusals[m.Title]
		if !rehearsed && m.Row != importRow {
			t.Errorf("row %d has not been rehearsed; run `make mistakes`", m.Row)
		}
		keepsCatch(t, m, refusal)
		for title, other := range refusals {
			if title != m.Title && namesCause(m, other) {
				t.Errorf("row %d: %q names no cause of its own, since it is also said of %q", m.Row, m.Cause, title)
			}
		}
	}
}
