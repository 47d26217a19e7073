//go:build rehearsal

package rehearsal_test

import (
	"regexp"
	"testing"
)

// Its read-back leaves a node of each pool running, so the destroy has to end them.
func TestRehearseKarpenter(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "examples/11-karpenter.yaml", nil).passes("a node of pool general", "a node of pool gpu", "release karpenter-crd, rendered")
}

func TestRehearseAutoModeWithOpenTofu(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "examples/12-auto-mode.yaml", []string{"TERRAFORM_BINARY_NAME=tofu"}).passes("with tofu", "Auto Mode", "a node of pool batch")
}

func TestMovesBetweenKindsOfNodesKeepTheControlPlane(t *testing.T) {
	t.Parallel()
	const folder = "test/rehearsal/testdata/pools/"
	replaced := regexp.MustCompile(`(?i)(replace|destroy)\w* +aws_eks_cluster`)
	for _, move := range [][2]string{{"autoscaler", "karpenter"}, {"landing-zone", "upgraded"}, {"autoscaler", "auto-mode"}} {
		t.Run(move[1], func(t *testing.T) {
			r := rehearse(t, folder+move[1]+".yaml", nil, "--from", folder+move[0]+".yaml")
			if status := r.wait(); status != 0 || replaced.MatchString(r.output) {
				t.Fatalf("the exit status is %d, or the control plane was replaced", status)
			}
			contains(t, r.output, "The change:", "a node of pool general", "no changes", "nothing is left")
		})
	}
}
