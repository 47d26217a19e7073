package guard_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

// A failed postcondition lets a destroy pass, and a failed command does not.
func TestAVerdictRefusesADeployByItsTextAndADestroyByAnError(t *testing.T) {
	p := withClaim(t, db).Edit(apps)
	verdict, err := p.Guard().Verdict(t.Context(), "addons")
	if err != nil || !strings.HasPrefix(verdict.Refusal, "stack addons was not deployed:\n  charts.db: ") || verdict.Origin != "drydock.yaml" {
		t.Errorf("the verdict is %+v, %v", verdict, err)
	}
	requireError(t, errorOf(p.Guard().Verdict(t.Context(), "other")), "stack other has no guard")
	requireError(t, errorOf(p.Teardown().Guard().Verdict(t.Context(), "addons")), "stack addons was not destroyed", "charts.db")

	verdict, err = p.Edit(apps+unprotected).Teardown().Guard().Verdict(t.Context(), "addons")
	if err != nil || !strings.Contains(verdict.Refusal, "synthesized for a destroy") {
		t.Errorf("the verdict on an allowed destroy is %+v, %v", verdict, err)
	}
}

func TestStateBecomesPrivate(t *testing.T) {
	synth.Must(t, pretend.New(t, network).Guard().HideState("network"))
	synth.Must(t, pretend.Deployed(t, network+inBucket).Guard().HideState("network"))

	p := pretend.Deployed(t, network)
	before := string(p.Read(networkState))
	synth.Must(t, p.Guard().HideState("network"))
	for name, want := range map[string]fs.FileMode{".state": 0o700, networkState: 0o600, networkState + ".backup": 0o600} {
		info, err := os.Stat(p.Path(name))
		if synth.Must(t, err); info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
	p.Write(networkState+".backup", "earlier")
	synth.Must(t, p.Guard().HideState("network"))
	if string(p.Read(networkState)) != before || string(p.Read(networkState+".backup")) != "earlier" {
		t.Error("the state or its backup has changed")
	}
}

func TestARehearsalsShellKeepsToItsOwnState(t *testing.T) {
	p := pretend.Deployed(t, network)
	synth.Must(t, p.Guard().KeepStateInside(p.Path(".")))
	requireError(t, p.Guard().KeepStateInside(p.Path("rehearsal")), "would write the rehearsal's ids to "+p.Path(networkState))
}
