package sagemaker_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/emulator/gateway/sagemaker"
)

func TestWhatCannotChangeInAGroup(t *testing.T) {
	const first = `{"Resources": {"C": {"Type": "AWS::SageMaker::Cluster", "Properties": {"InstanceGroups": [
		{"InstanceGroupName": "a", "InstanceType": "ml.g5.8xlarge", "InstanceCount": 1, "ThreadsPerCore": 2, "OverrideVpcConfig": {"Subnets": ["subnet-1"]}}]}}}}`
	for _, c := range []struct{ old, next, fixed string }{
		{`"InstanceCount": 1`, `"InstanceCount": 2`, ""},
		{`"a", "InstanceType": "ml.g5`, `"b", "InstanceType": "ml.g6`, ""},
		{"subnet-1", "subnet-2", "OverrideVpcConfig"},
		{"ml.g5", "ml.g6", "InstanceType"},
		{`"ThreadsPerCore": 2`, `"ThreadsPerCore": 1`, "ThreadsPerCore"},
	} {
		before, _ := sagemaker.Parse(first)
		after, _ := sagemaker.Parse(strings.Replace(first, c.old, c.next, 1))
		if err := before.CheckGroupUpdates(after); (err == nil) != (c.fixed == "") || err != nil && !strings.Contains(err.Error(), c.fixed) {
			t.Errorf("%s gives %v", c.next, err)
		}
	}
}
