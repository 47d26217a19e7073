package main

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/snapshot"
	"github.com/drydock/drydock/test/golden"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

func takeSnapshots(t *testing.T) snapshot.Files {
	all := snapshot.Files{}
	add := func(folder string, output synth.Output) {
		files, err := snapshot.Take(output.Dir)
		synth.Must(t, err)
		maps.Copy(all, files.Under(folder))
	}
	for _, name := range synth.Examples(t) {
		add(name, synth.Example(t, name))
	}
	add("10-environments", synth.Environment(t, "prod"))
	for name, fill := range constructsAlone {
		add("constructs/"+name, synth.Constructs(t, withAliasedProviders(fill)))
	}
	return all
}

func TestSnapshots(t *testing.T) {
	now := takeSnapshots(t)
	if *golden.Update {
		synth.Must(t, now.Write("__snapshots__"))
	}
	committed, err := snapshot.Read("__snapshots__")
	synth.Must(t, err)
	for _, difference := range now.Differences(committed) {
		t.Error(difference)
	}
	if t.Failed() {
		t.Log("If the change is meant, run `make snapshots` and read the diff.")
	}

	fixedPartition := regexp.MustCompile(`arn:aws:(iam::aws|eks::aws)`)
	for name, content := range now {
		if strings.Contains(content, os.TempDir()+"/") || strings.Contains(content, synth.Root()) {
			t.Errorf("%s holds an absolute path", name)
		}
		if fixedPartition.MatchString(content) {
			t.Errorf("%s fixes an ARN's partition", name)
		}
		if strings.Contains(content, "TfToken") {
			t.Errorf("%s holds an unresolved token", name)
		}
	}
}
