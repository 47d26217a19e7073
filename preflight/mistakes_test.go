package preflight_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	_ "github.com/drydock/drydock/internal/analysis/manifests/helmrender" // as the drydock program does
	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/mistakes"
	"github.com/drydock/drydock/test/synth"
)

func TestMain(m *testing.M) { synth.Main(m) }

func check(t *testing.T, dir string, waivers ...preflight.Waiver) preflight.Report {
	t.Helper()
	report, err := preflight.Check(dir, waivers...)
	synth.Must(t, err)
	return report
}

// broken returns a broken copy of an output folder.
func broken(t *testing.T, good string, edit func(*mistakes.Output)) string {
	t.Helper()
	dir := t.TempDir()
	synth.Must(t, os.CopyFS(dir, os.DirFS(good)))
	synth.Must(t, mistakes.Mistake{Break: edit}.Apply(dir))
	return dir
}

func TestNoExampleHasAFinding(t *testing.T) {
	for _, name := range synth.Examples(t) {
		for _, finding := range check(t, synth.Example(t, name).Dir).Findings {
			t.Errorf("%s: %s", name, finding)
		}
	}
}

func TestEachMistakeIsNamedByItsRuleAlone(t *testing.T) {
	good := map[string]string{}
	for name, yaml := range mistakes.Platforms() {
		good[name] = synth.Platform(t, yaml).Dir
		for _, finding := range check(t, good[name]).Findings {
			t.Errorf("the good platform %s: %s", name, finding)
		}
	}
	for _, mistake := range mistakes.All() {
		t.Run(mistake.Title, func(t *testing.T) {
			findings := check(t, broken(t, good[mistake.Platform], mistake.Break)).Findings
			if !slices.ContainsFunc(findings, func(f preflight.Finding) bool {
				return f.Rule == mistake.Rule && strings.Contains(f.Problem, mistake.Says)
			}) {
				t.Errorf("no finding of %s says %q: %v", mistake.Rule, mistake.Says, findings)
			}
			for _, finding := range findings {
				t.Log(finding.Path + ": " + finding.Problem)
				if finding.Rule != mistake.Rule && !slices.Contains(mistake.Also, finding.Rule) {
					t.Errorf("unexpected: %s", finding)
				}
			}
		})
	}
}

func TestEveryRuleHasAMistake(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range preflight.Rules() {
		if seen[rule.ID] || rule.Summary == "" || rule.Consequence == "" || rule.Remedy == "" {
			t.Errorf("%s is repeated or incomplete", rule.ID)
		}
		seen[rule.ID] = true
		if !slices.ContainsFunc(mistakes.All(), func(m mistakes.Mistake) bool { return m.Rule == rule.ID }) {
			t.Errorf("nothing in test/mistakes sets %s off", rule.ID)
		}
	}
}
