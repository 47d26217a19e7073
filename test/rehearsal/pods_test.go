//go:build rehearsal

package rehearsal_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const nodeless = "13-fargate-ipv6"

func TestRehearseFargateOnIPv6(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/"+nodeless+".yaml", nil).passes("IPv6", "Fargate profile apps", "coredns on Fargate", "what pods need")
}

// The same edit changes a selector, so a profile is replaced too.
func TestFargateFollowsAnUpgradeWithOpenTofu(t *testing.T) {
	t.Parallel()
	before := synth.Project(t, strings.NewReplacer(`"1.35"`, `"1.34"`, "app: hello", "app: old").Replace(synth.ExampleText(t, nodeless)))
	rehearseUnderPolicy(t, "examples/"+nodeless+".yaml", []string{"TERRAFORM_BINARY_NAME=tofu"}, "--from", before).passes(
		"with tofu", "fargateProfiles.apps (aws_eks_fargate_profile.", "coredns on Fargate")
}

func TestRehearseIPv6WithNodes(t *testing.T) {
	t.Parallel()
	rehearse(t, "test/rehearsal/testdata/ipv6-nodes.yaml", nil).passesUnprotected("IPv6", "group own-rocket", "load balancer controller")
}

func TestRehearseWindowsSpotAndFargate(t *testing.T) {
	t.Parallel()
	rehearse(t, "test/rehearsal/testdata/assorted-nodes.yaml", nil).passesUnprotected("group windows", "termination handler", "coredns on Fargate")
}

func TestRehearseARangeForPods(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "test/rehearsal/testdata/pod-range.yaml", nil).passesUnprotected("group spot", "Fargate profile apps", "chart hello")
}
