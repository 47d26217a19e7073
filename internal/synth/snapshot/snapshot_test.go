package snapshot

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTakeDecodesTexts(t *testing.T) {
	out := t.TempDir()
	const stack = `{"locals": {"boot": "#!/bin/sh\necho ${\"$\"}{HOME}\n", "short": "x"}}`
	if err := (Files{"stacks/nodes/cdk.tf.json": stack}).Write(out); err != nil {
		t.Fatal(err)
	}
	got, err := Take(out)
	want := Files{"nodes.json": stack + "\n", "nodes/locals.boot.sh": "#!/bin/sh\necho ${HOME}\n"}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if _, err := Take(t.TempDir()); err == nil {
		t.Error("an empty folder passed for a synthesized one")
	}
}

func TestDifferencesFindsChangedMissingAndStale(t *testing.T) {
	got := Files{"same": "1", "changed": "2", "new": "3"}.Differences(Files{"same": "1", "changed": "1", "old": "4"})
	if len(got) != 3 || !strings.HasPrefix(got[0], "changed differs") || got[1] != "new is missing" || got[2] != "old is stale" {
		t.Fatalf("got %q", got)
	}
}
