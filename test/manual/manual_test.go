package manual

import (
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAnchorsAreGitHubs(t *testing.T) {
	page := Parse("a.md", []byte("# 1. Don't `node_pool.NAME[]`\n\n## Größe\n\n## Größe\n\n```sh\n# a comment\n```\n"))
	if diff := cmp.Diff([]string{"1-dont-node_poolname", "größe", "größe-1"}, slices.Sorted(maps.Keys(page.Anchors))); diff != "" {
		t.Error(diff)
	}
}

func TestEveryCallInABlockIsFound(t *testing.T) {
	page := Parse("a.md", []byte("```sh\nA=1 bin/drydock check  'a b' > out # why\neval \"$(drydock kubeconfig)\"\n```\n\n"+
		"```text\n$ drydock status\nnetwork: deployed\n```\n\nA picture:\n\n    network -+- cluster\n\nA command:\n\n    make plan | tee <a file>\n"))
	var calls []Call
	for _, block := range page.Blocks {
		for _, line := range Split(t, Excerpt{block.Place, block.script()}) {
			calls = append(calls, line.Calls...)
		}
	}
	want := []Call{
		{"drydock", "check", "a b"}, {"eval", "$(drydock kubeconfig)"}, {"drydock", "kubeconfig"}, {"drydock", "status"}, {"make", "plan"}, {"tee", Placeholder},
	}
	if diff := cmp.Diff(want, calls); diff != "" {
		t.Error(diff)
	}
}

func TestALineIsTriedOnceInTheLatestSceneThatItNeeds(t *testing.T) {
	var scenes []Scene
	script := "drydock check && docker ps\ndrydock check && drydock destroy\ndrydock deploy\ndrydock   deploy # again\ndrydock check"
	for _, trial := range Trials(t, Split(t, Excerpt{Text: script})) {
		scenes = append(scenes, trial.Scene)
	}
	if diff := cmp.Diff([]Scene{InProject, Deploying, Destroying, NotRun}, scenes); diff != "" {
		t.Error(diff)
	}
}
