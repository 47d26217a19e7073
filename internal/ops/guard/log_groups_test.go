package guard_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/test/pretend"
	"github.com/drydock/drydock/test/synth"
)

func TestALeftoverLogGroupIsTakenOverAndNoOther(t *testing.T) {
	p := pretend.Deployed(t, cluster)
	p.Account.Logs = guard.Kept
	try(t, p, quiet("its own", cluster))
	p.Destroy("cluster")
	try(t, p, finds("another cluster's", cluster, "refused cluster: would create the log group /aws/eks/demo/cluster, which holds"))
	for logs, want := range map[guard.LogGroup][]string{guard.NoLogGroup: nil, guard.Leftover: {"cluster/eks/logs"}} {
		p.Account.Logs = logs
		verdict, err := p.Guard().Verdict(t.Context(), "cluster")
		if synth.Must(t, err); verdict.Refusal != "" || !slices.Equal(verdict.Existing, want) {
			t.Errorf("the verdict is %+v, and should take over %v", verdict, want)
		}
	}
	if !strings.Contains(string(p.Read("cdktf.out/stacks/cluster/cdk.tf.json")), `.existing, []), \"cluster/eks/logs\")`) {
		t.Error("no import reads the verdict")
	}
}
