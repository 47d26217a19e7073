package deploy_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/ops/deploy"
	"github.com/drydock/drydock/test/synth"
)

// save plans every stack, and reads the file back.
func (p *platform) save() *deploy.Saved {
	driver := p.driver()
	saved, err := driver.Snapshot(p.t.Context())
	synth.Must(p.t, err)
	summary, err := driver.PreviewAll(p.t.Context(), func(string) {})
	synth.Must(p.t, err)
	synth.Must(p.t, saved.Write(p.Path("plan.json"), summary))
	saved, err = deploy.ReadSaved(p.Path("plan.json"))
	synth.Must(p.t, err)
	return saved
}

func (p *platform) deploySaved(saved *deploy.Saved) error {
	return p.driver().DeploySaved(p.t.Context(), saved)
}

func TestASavedPlanAppliesOnlyWhatItShowed(t *testing.T) {
	p := newPlatform(t, nomad)
	p.expect(p.deploySaved(p.save()), "could not be known before: efs, nomad; plan again", "deploy network")
	p.expect(p.deploySaved(p.save()), "could not be known before: nomad;", "deploy network", "deploy efs")
	p.expect(p.deploySaved(p.save()), "", "deploy network", "deploy efs", "deploy nomad")

	saved := p.save()
	p.Write("cdktf.out/stacks/efs/plan.json", `{"format_version": "1.2", "resource_changes": [{"address": "a.b", "mode": "managed", "change": {"actions": ["create"]}}]}`)
	p.expect(p.deploySaved(saved), "stale, so stack efs was not touched", "deploy network")

	p.Write(".state/demo/us-west-2/efs.tfstate", strings.Replace(string(p.Read(".state/demo/us-west-2/efs.tfstate")), "{", `{"serial": 9,`, 1))
	p.expect(p.deploySaved(saved), "stack efs has been deployed since")

	p.Edit(nomad + "tags: {team: a}\n")
	p.expect(p.deploySaved(saved), "the configuration, a file that it names, or Drydock itself has changed")

	for _, content := range []string{"", "null", "PK\x03\x04", `{"drydockPlan": 2}`} {
		p.Write("plan.json", content)
		_, err := deploy.ReadSaved(p.Path("plan.json"))
		p.expect(err, "is not a plan of this release")
	}
}
