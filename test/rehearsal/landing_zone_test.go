//go:build rehearsal

package rehearsal_test

import (
	"testing"

	"github.com/drydock/drydock/test/synth"
)

// The flow logs' role is the only one, and the stack is quick.
const oneRole = "name: plain\nregion: us-west-2\nnetwork: {zones: [us-west-2a], nat: none, flowLogs: {}}\n"

func (r *run) failsWith(texts ...string) {
	r.Helper()
	if r.wait() == 0 {
		r.Error("the rehearsal passed")
	}
	contains(r.T, r.output, texts...)
}

// STS refuses each role without its external id, so this shows that the providers, the backend, the hooks and the kubeconfig all send it.
func TestRehearseALandingZone(t *testing.T) {
	t.Parallel()
	rehearse(t, "test/rehearsal/testdata/landing-zone.yaml", nil, "--require-boundary", "entity/boundary").passes(
		"your permissions boundary boundary", "identity abroad", "identity given", "group own", "the S3 backend")
}

func TestARoleWithoutTheBoundaryIsDenied(t *testing.T) {
	t.Parallel()
	rehearse(t, synth.Project(t, oneRole), nil, "--require-boundary", "workloads").failsWith("AccessDenied", "iam:CreateRole",
		"policy/workloads")
}

func TestALivePlatformTakesNoPrefix(t *testing.T) {
	t.Parallel()
	rehearse(t, synth.Project(t, oneRole+"iam: {namePrefix: plat-}"), nil, "--from", synth.Project(t, oneRole)).failsWith(
		"nothing was deployed", "iam.namePrefix: another prefix would replace the live role plain-flow-logs-")
}

func TestALivePlatformTakesABoundaryInPlace(t *testing.T) {
	t.Parallel()
	r := rehearse(t, synth.Project(t, oneRole+"iam: {permissionsBoundary: workloads}"), nil, "--from", synth.Project(t, oneRole))
	if status := r.wait(); status != 0 {
		t.Fatalf("the exit status is %d", status)
	}
	contains(t, r.output, "network: 1 to change", "no changes")
}
