package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/drydock/drydock/internal/emulator/simulator"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
)

// watch ends a step that on AWS would wait until its timeout.
type watch struct {
	deadlock deadlockWatch
	// stalled counts, by its reason, the looks in a row at which something has been stalled.
	stalled map[string]int
}

// The looks, a second apart, that a stall must last. Kubernetes may take 15 s to come back to a claim.
const (
	podPatience   = 5
	retryPatience = 25
)

// look returns why the step cannot succeed, or nil.
func (r *run) look(ctx context.Context, w *watch, underWay map[string]string) error {
	for _, id := range w.deadlock.stuck(slices.Sorted(maps.Values(underWay)), r.Stage.Gateway.Blocked()) {
		r.Stage.Gateway.GiveUp(id)
	}
	if err := r.Stage.TakeLockout(); err != nil {
		return fmt.Errorf("the Kubernetes API does not admit the deployer: %w", err)
	}
	var stalls []simulator.Stall
	releases, claims := waitersIn(underWay)
	if len(underWay) > 0 && releases+claims == len(underWay) { // or something else may yet bring what they wait for
		stalls, _ = r.stalls(ctx) // a look that fails is one more to wait
	}
	return w.judge(slices.DeleteFunc(stalls, func(stall simulator.Stall) bool { return stall.Release == "" && claims == 0 }))
}

func waitersIn(underWay map[string]string) (releases, claims int) {
	for address := range underWay {
		if kind := rootmodule.ParseAddress(address).Type; kind == "helm_release" {
			releases++
		} else if strings.HasPrefix(kind, "kubernetes_persistent_volume_claim") {
			claims++
		}
	}
	return releases, claims
}

func (w *watch) judge(stalls []simulator.Stall) error {
	before := w.stalled
	w.stalled = map[string]int{}
	for _, stall := range stalls {
		looks := before[stall.Reason] + 1
		if w.stalled[stall.Reason] = looks; looks >= retryPatience || looks >= podPatience && !stall.Retried {
			return errors.New(stall.Reason)
		}
	}
	return nil
}
