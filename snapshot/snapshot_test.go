package snapshot_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/drydock/drydock/snapshot"
)

type recorder struct {
	testing.TB
	told string
}

func (r *recorder) Errorf(format string, arguments ...any) {
	r.told += fmt.Sprintf(format, arguments...)
}

func TestMatch(t *testing.T) {
	output := func(content string) string {
		dir := t.TempDir()
		if err := os.CopyFS(dir, fstest.MapFS{"stacks/one/cdk.tf.json": {Data: []byte(content)}}); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	dir, first := t.TempDir(), output(`{"locals": {"script": "#!/bin/sh\ntrue\n"}}`)
	snapshot.Match(t, first, dir, true)
	snapshot.Match(t, first, dir, false)

	changed := &recorder{TB: t}
	snapshot.Match(changed, output(`{}`), dir, false)
	if !strings.Contains(changed.told, "one.json differs") || !strings.Contains(changed.told, "locals.script.sh is stale") {
		t.Errorf("got %s", changed.told)
	}
}
