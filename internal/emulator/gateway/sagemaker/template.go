// Package sagemaker reads AWS::SageMaker::Cluster from a CloudFormation template. It shares
// no type with the code that writes one, so that a misspelt property is missed here as on AWS.
package sagemaker

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

// Cluster is the properties that the emulator judges.
type Cluster struct {
	ClusterName    string
	Orchestrator   struct{ Eks struct{ ClusterArn string } }
	VpcConfig      VpcConfig
	InstanceGroups []InstanceGroup
}

// VpcConfig places nodes.
type VpcConfig struct {
	SecurityGroupIDs []string `json:"SecurityGroupIds"`
	Subnets          []string
}

// InstanceGroup is a group of nodes of one type.
type InstanceGroup struct {
	InstanceGroupName, InstanceType, ExecutionRole string
	InstanceCount                                  int
	LifeCycleConfig                                LifeCycleConfig
	OverrideVpcConfig                              *VpcConfig
	KubernetesConfig                               struct {
		Labels map[string]string
		Taints []struct{ Key, Value, Effect string }
	}
}

// LifeCycleConfig names the script that a new node runs.
type LifeCycleConfig struct {
	SourceS3URI string `json:"SourceS3Uri"`
	OnCreate    string
}

// Object returns where in S3 the script is.
func (c LifeCycleConfig) Object() (bucket, key string, inS3 bool) {
	folder, inS3 := strings.CutPrefix(c.SourceS3URI, "s3://")
	bucket, prefix, _ := strings.Cut(folder, "/")
	return bucket, path.Join(prefix, c.OnCreate), inS3
}

// Template is a template whose only resource is a cluster.
type Template struct {
	Cluster Cluster
	// Outputs are the names of its outputs.
	Outputs []string

	logicalID string
}

// Parse reports false for any other template.
func Parse(body string) (Template, bool) {
	var parsed struct {
		Resources map[string]struct {
			Type       string
			Properties Cluster
		}
		Outputs map[string]json.RawMessage
	}
	if json.Unmarshal([]byte(body), &parsed) != nil || len(parsed.Resources) != 1 {
		return Template{}, false
	}
	id := slices.Collect(maps.Keys(parsed.Resources))[0]
	resource := parsed.Resources[id]
	return Template{resource.Properties, slices.Sorted(maps.Keys(parsed.Outputs)), id}, resource.Type == "AWS::SageMaker::Cluster"
}

// CreateOnlyChanges names what differs in the next template, and cannot be updated.
func (t Template) CreateOnlyChanges(next Template) (changed []string) {
	sameSet := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	a, b := t.Cluster, next.Cluster
	for property, same := range map[string]bool{
		"Resources":    t.logicalID == next.logicalID,
		"ClusterName":  a.ClusterName == b.ClusterName,
		"Orchestrator": a.Orchestrator == b.Orchestrator,
		"VpcConfig":    sameSet(a.VpcConfig.Subnets, b.VpcConfig.Subnets) && sameSet(a.VpcConfig.SecurityGroupIDs, b.VpcConfig.SecurityGroupIDs),
	} {
		if !same {
			changed = append(changed, property)
		}
	}
	slices.Sort(changed)
	return changed
}
