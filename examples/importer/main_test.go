package main

import (
	"flag"
	"testing"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/snapshot"
)

var update = flag.Bool("update", false, "rewrite __snapshots__")

func TestSnapshots(t *testing.T) {
	outDir := t.TempDir()
	if err := synth(cdktf.NewApp(&cdktf.AppConfig{Outdir: &outDir, StackTraces: new(false)})); err != nil {
		t.Fatal(err)
	}
	snapshot.Match(t, outDir, "__snapshots__", *update)
}
