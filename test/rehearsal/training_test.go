//go:build rehearsal

package rehearsal_test

import "testing"

func TestRehearseTraining(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "examples/14-training.yaml", nil).
		passes("the teams' quotas", "HyperPod's trainingOperator", "HyperPod's observability", "claim default/checkpoints Bound")
}

func TestTheSchedulerPlacesTheTrainingSample(t *testing.T) {
	t.Parallel()
	rehearse(t, "test/rehearsal/testdata/training/drydock.yaml", []string{"TERRAFORM_BINARY_NAME=tofu"}).passes("the training job's pods")
}
