package unjudged_test

import (
	"slices"
	"testing"

	"github.com/drydock/drydock/internal/emulator/unjudged"
)

func TestRepeatsAreCounted(t *testing.T) {
	var ledger unjudged.Ledger
	ledger.Add(unjudged.Webhook, "hook %d", 1)
	ledger.Add(unjudged.Addon, "a key")
	ledger.Add(unjudged.Webhook, "hook %d", 1)
	want := []unjudged.Entry{{Kind: unjudged.Addon, What: "a key", Count: 1}, {Kind: unjudged.Webhook, What: "hook 1", Count: 2}}
	if got := ledger.Entries(); !slices.Equal(got, want) {
		t.Errorf("the entries are %v", got)
	}
}
