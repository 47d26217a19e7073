package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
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
	waiting := waitersIn(underWay)
	if len(underWay) == 0 || waiting.others > 0 { // which may yet bring what the rest wait for
		return w.judge(nil)
	}
	stalls, _ := r.stalls(ctx) // a look that fails is one more to wait
	stalls = slices.DeleteFunc(stalls, func(stall simulator.Stall) bool { return stall.Release == "" && waiting.claims == 0 })
	if waiting.workloads > 0 {
		more, _ := r.Stage.StalledWorkloads(ctx)
		stalls = append(stalls, more...)
	}
	return w.judge(stalls)
}

// waiters counts the resources under way by what they wait for. Releases need no count, since their stalls name them.
type waiters struct{ claims, workloads, others int }

var workloadType = regexp.MustCompile(`^kubernetes_(deployment|stateful_set|daemon_?set|job|pod)(_v1)?$|^kubectl_manifest$`)

func waitersIn(underWay map[string]string) (waiting waiters) {
	for address := range underWay {
		switch kind := rootmodule.ParseAddress(address).Type; {
		case strings.HasPrefix(kind, "kubernetes_persistent_volume_claim"):
			waiting.claims++
		case workloadType.MatchString(kind):
			waiting.workloads++
		case kind != "helm_release":
			waiting.others++
		}
	}
	return waiting
}

func (w *watch) judge(stalls []simulator.Stall) error {
	before := w.stalled
	w.stalled = map[string]int{}
	for _, stall := range stalls {
		looks := before[stall.Reason] + 1
		if w.stalled[stall.Reason] = looks; looks >= retryPatience || looks >= podPatience && !stall.Retried {
			return errors.New(reasonsBeside(stall, stalls))
		}
	}
	return nil
}

// reasonsBeside gives all that a release waits for, since it is chance whether its claim or its pod was seen first.
func reasonsBeside(lasting simulator.Stall, stalls []simulator.Stall) string {
	var reasons []string
	for _, stall := range stalls {
		if stall == lasting || stall.Release != "" && stall.Release == lasting.Release && stall.Retried && lasting.Retried {
			reasons = append(reasons, stall.Reason)
		}
	}
	return strings.Join(reasons, "; ")
}
