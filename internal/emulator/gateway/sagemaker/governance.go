package sagemaker

import (
	"encoding/json"
	"maps"
	"slices"
)

// Governance is a template of task governance: a cluster's policy, and its teams' quotas.
type Governance struct {
	ClusterArn string
	Policies   int
	Quotas     []Quota
}

// Quota is the properties of an AWS::SageMaker::ComputeQuota that the emulator judges.
type Quota struct {
	Name, ClusterArn   string
	ComputeQuotaTarget struct{ TeamName string }
	ComputeQuotaConfig struct {
		ComputeQuotaResources []struct {
			InstanceType string
			Count        int
		}
	}
}

// ParseGovernance reports false for a template that holds anything else.
func ParseGovernance(body string) (g Governance, _ bool) {
	var parsed struct {
		Resources map[string]struct {
			Type       string
			Properties Quota
		}
	}
	if json.Unmarshal([]byte(body), &parsed) != nil {
		return g, false
	}
	for _, id := range slices.Sorted(maps.Keys(parsed.Resources)) {
		switch resource := parsed.Resources[id]; resource.Type {
		case "AWS::SageMaker::ClusterSchedulerConfig":
			g.Policies, g.ClusterArn = g.Policies+1, resource.Properties.ClusterArn
		case "AWS::SageMaker::ComputeQuota":
			g.Quotas, g.ClusterArn = append(g.Quotas, resource.Properties), resource.Properties.ClusterArn
		default:
			return Governance{}, false
		}
	}
	return g, len(parsed.Resources) > 0
}

// IsKnown reports whether a template holds a cluster, or its task governance.
func IsKnown(body string) bool {
	_, isCluster := Parse(body)
	_, isGovernance := ParseGovernance(body)
	return isCluster || isGovernance
}
