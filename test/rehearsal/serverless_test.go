//go:build rehearsal

package rehearsal_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/emulator/unjudged"
	"github.com/drydock/drydock/test/filetree"
)

func TestAutoModeAndFargateRunPodsInTwoRegions(t *testing.T) {
	t.Parallel()
	report, status, printed := rehearseOwn(t, "terraform", filetree.Read(t, "testdata/serverless"), ".")
	if status != 0 || !report.Passed {
		t.Fatalf("the exit status is %d, and the problems are %v", status, report.Problems)
	}
	contains(t, printed, "no changes", "nothing is left")
	if !slices.ContainsFunc(report.Unjudged, func(entry unjudged.Entry) bool { return strings.Contains(entry.What, "node pool general-purpose") }) {
		t.Errorf("Auto Mode's nodes are not among %v", report.Unjudged)
	}
}

func TestAutoModeAndFargateNeedAWayOut(t *testing.T) {
	t.Parallel()
	report, status, printed := rehearseOwn(t, "tofu", filetree.Read(t, "testdata/serverless"), ".", "--var", "internet=false")
	var blamed []string
	for _, problem := range report.Problems {
		blamed = append(blamed, problem.Address)
	}
	if slices.Sort(blamed); status != 1 || !slices.Equal(blamed, []string{"module.auto.aws_eks_cluster.this", "module.fargate.aws_eks_fargate_profile.default[0]"}) {
		t.Errorf("the exit status is %d, and the problems are %v", status, report.Problems)
	}
	contains(t, printed, "Auto Mode would bring up no node", "the pods of the Fargate profile default would not start", "no route to 0.0.0.0/0")
}
