//go:build engine && rehearsal

package terraform_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	_ "github.com/drydock/drydock/internal/analysis/manifests/helmrender" // as the drydock program does
	"github.com/drydock/drydock/internal/terraform/evaluate"
	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/mistakes"
	"github.com/drydock/drydock/test/synth"
)

// refused lists the mistakes that the engine itself refuses, so that no rule gets to run.
var refused = []string{"Two security groups name each other inline"}

// onlyForTheEngine holds, by mistake, a further finding in a value that only the engine works out.
var onlyForTheEngine = map[string]string{
	"nodeadm is told the IPv4 range": "error ipv6-cluster at nodes/aws_launch_template.self-managed_rocket_template_B54A03F1",
}

func findingsIn(t *testing.T, path string) (found []string) {
	t.Helper()
	report, err := preflight.Check(path)
	synth.Must(t, err)
	for _, f := range report.Findings {
		found = append(found, string(f.Severity)+" "+f.Rule+" at "+f.Stack+"/"+f.Address)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func TestTheEngineAndTheJSONGiveTheSameFindings(t *testing.T) {
	box := toolbox(t)
	good, all := map[string]synth.Output{}, mistakes.All()
	for name, yaml := range mistakes.Platforms() {
		good[name] = synth.Platform(t, yaml)
		all = append(all, mistakes.Mistake{Title: "good " + name, Platform: name, Break: func(*mistakes.Output) {}})
	}
	for _, mistake := range all {
		t.Run(mistake.Title, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			synth.Must(t, os.CopyFS(dir, os.DirFS(good[mistake.Platform].Dir)))
			synth.Must(t, mistake.Apply(dir))
			var stacks []string
			for _, stack := range good[mistake.Platform].Stacks {
				stacks = append(stacks, filepath.Join(dir, "stacks", stack.Name))
			}
			result, err := evaluate.Folders(t.Context(), stacks, evaluate.Options{Tools: box, Engine: box.Path("terraform")})
			if (err != nil) != slices.Contains(refused, mistake.Title) {
				t.Fatalf("the engine says: %v", err)
			} else if err != nil {
				return
			}
			file := filepath.Join(dir, "evaluation.json")
			synth.Must(t, result.Save(file))
			want := findingsIn(t, dir)
			if further, listed := onlyForTheEngine[mistake.Title]; listed {
				want = slices.Sorted(slices.Values(append(want, further)))
			}
			if got := findingsIn(t, file); !slices.Equal(got, want) {
				t.Errorf("the engine gives %q, and the JSON %q", got, want)
			}
		})
	}
}
