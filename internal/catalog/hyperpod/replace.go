package hyperpod

import (
	"encoding/json"
	"slices"
)

// Replacing names the properties whose change from one template to the next makes CloudFormation replace
// the cluster. It is empty if the first is not the template of a cluster.
func Replacing(before, after string) (properties []string) {
	var old, next Template
	if json.Unmarshal([]byte(before), &old) != nil || old.Resources.Cluster.Type != "AWS::SageMaker::Cluster" {
		return nil
	}
	if json.Unmarshal([]byte(after), &next) != nil || next.Resources.Cluster.Type != old.Resources.Cluster.Type {
		return []string{"Resources"}
	}
	a, b := old.Resources.Cluster.Properties, next.Resources.Cluster.Properties
	if a.ClusterName != b.ClusterName {
		properties = append(properties, "ClusterName")
	}
	if a.Orchestrator != b.Orchestrator {
		properties = append(properties, "Orchestrator")
	}
	if !sameSet(a.VpcConfig.Subnets, b.VpcConfig.Subnets) || !sameSet(a.VpcConfig.SecurityGroupIDs, b.VpcConfig.SecurityGroupIDs) {
		properties = append(properties, "VpcConfig")
	}
	return properties
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}
