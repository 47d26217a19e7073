//go:build table

package table_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/test/mistakes"
	"github.com/drydock/drydock/test/synth"
)

var recording sync.Mutex

var passing = regexp.MustCompile(`(?m)^(The rehearsal failed|The log is|Its log).*$|\S*/drydock-\d+\S*|-[0-9a-f]{8,}\b|\b\d{14,}[0-9a-f]*|_[0-9A-F]{8}\b`)

// message is a refusal on one line, less what differs from run to run.
func message(refusal error) string {
	if refusal == nil {
		return ""
	}
	return strings.Join(strings.Fields(passing.ReplaceAllString(refusal.Error(), "")), " ")
}

func record(t *testing.T, title, refusal string) {
	recording.Lock()
	defer recording.Unlock()
	refusals := readRefusals(t)
	refusals[title] = refusal
	text, err := json.MarshalIndent(refusals, "", "  ")
	synth.Must(t, errors.Join(err, os.WriteFile(refusalsFile, append(text, '\n'), 0o644)))
}

// deploy returns the rehearsal's refusal, if it has one.
func deploy(t *testing.T, m mistakes.Mistake) error {
	load := func(yaml string) *config.Platform {
		platform, faults := config.Load(synth.Project(t, yaml))
		synth.Must(t, faults.Err())
		return platform
	}
	box, err := tools.Ensure(t.Context(), tools.Deploy, tools.Rehearse, tools.Nomad)
	synth.Must(t, err)
	yaml, edited := mistakes.Platforms()[m.Platform], false
	options := rehearsal.Options{Tools: box, DeployOnly: true, Edit: func(outDir string) error {
		edited = true
		synth.Must(t, m.Apply(outDir))
		return nil
	}}
	if m.Row == droppedSection.Row {
		options.From = load(yaml)
		yaml, _, _ = strings.Cut(yaml, "lustre:")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 15*time.Minute)
	defer cancel()
	err = rehearsal.Run(ctx, load(yaml), options)
	if ctx.Err() != nil || !edited || err != nil && strings.Contains(err.Error(), "RehearsalLimitation") {
		t.Fatalf("it neither deployed nor refused: %v", err)
	}
	return err
}

func TestRehearsals(t *testing.T) {
	t.Setenv("TMPDIR", shortTempDir(t))
	t.Run("all", func(t *testing.T) {
		for _, m := range rows() {
			if m.Row != importRow {
				t.Run(folderOf(m), func(t *testing.T) {
					t.Parallel()
					if refusal := message(deploy(t, m)); keepsCatch(t, m, refusal) {
						record(t, m.Title, refusal)
					}
				})
			}
		}
		for name := range mistakes.Platforms() {
			t.Run("good-"+name, func(t *testing.T) {
				t.Parallel()
				synth.Must(t, deploy(t, mistakes.Mistake{Platform: name, Break: func(*mistakes.Output) {}}))
			})
		}
	})
}

// shortTempDir holds the folders that failed rehearsals keep. It is short, since they hold sockets.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "t")
	synth.Must(t, err)
	synth.Must(t, os.Chmod(dir, 0o755))
	t.Cleanup(func() {
		if !t.Failed() {
			os.RemoveAll(dir)
		}
	})
	return dir
}
