// Package sagemaker reads AWS::SageMaker::Cluster from a CloudFormation template. It shares
// no type with the code that writes one, so that a misspelt property is missed here as on AWS.
package sagemaker

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// Cluster is the properties that the emulator judges.
type Cluster struct {
	ClusterName, NodeProvisioningMode string
	Orchestrator                      struct{ Eks struct{ ClusterArn string } }
	VpcConfig                         VpcConfig
	InstanceGroups                    []InstanceGroup
}

// VpcConfig places nodes.
type VpcConfig struct {
	SecurityGroupIDs []string `json:"SecurityGroupIds"`
	Subnets          []string
}

func (v VpcConfig) equal(other VpcConfig) bool {
	sameSet := func(a, b []string) bool {
		return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
	}
	return sameSet(v.Subnets, other.Subnets) && sameSet(v.SecurityGroupIDs, other.SecurityGroupIDs)
}

// InstanceGroup is a group of nodes of one type.
type InstanceGroup struct {
	InstanceGroupName, InstanceType, ExecutionRole string
	InstanceCount, ThreadsPerCore                  int
	LifeCycleConfig                                LifeCycleConfig
	OverrideVpcConfig                              *VpcConfig
	CapacityRequirements                           struct{ Spot *struct{} }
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
	if resource.Type != "AWS::SageMaker::Cluster" {
		return Template{}, false
	}
	return Template{resource.Properties, slices.Sorted(maps.Keys(parsed.Outputs)), id}, true
}

// CreateOnlyChanges names what differs in the next template, and cannot be updated.
func (t Template) CreateOnlyChanges(next Template) (changed []string) {
	a, b := t.Cluster, next.Cluster
	for property, same := range map[string]bool{
		"Resources":    t.logicalID == next.logicalID,
		"ClusterName":  a.ClusterName == b.ClusterName,
		"Orchestrator": a.Orchestrator == b.Orchestrator,
		"VpcConfig":    a.VpcConfig.equal(b.VpcConfig),
	} {
		if !same {
			changed = append(changed, property)
		}
	}
	slices.Sort(changed)
	return changed
}

// CheckGroupUpdates says why SageMaker would refuse the next template's change to a group. CloudFormation does not see those as replacements.
func (t Template) CheckGroupUpdates(next Template) error {
	for _, a := range t.Cluster.InstanceGroups {
		for _, b := range next.Cluster.InstanceGroups {
			var fixed string
			switch {
			case a.InstanceGroupName != b.InstanceGroupName:
			case !cmp.Or(a.OverrideVpcConfig, &t.Cluster.VpcConfig).equal(*cmp.Or(b.OverrideVpcConfig, &t.Cluster.VpcConfig)):
				fixed = "OverrideVpcConfig"
			case a.InstanceType != b.InstanceType:
				fixed = "InstanceType"
			case (a.CapacityRequirements.Spot == nil) != (b.CapacityRequirements.Spot == nil):
				fixed = "CapacityRequirements"
			case a.ThreadsPerCore != b.ThreadsPerCore && a.ThreadsPerCore != 0 && b.ThreadsPerCore != 0: // 0 is the type's own number
				fixed = "ThreadsPerCore"
			}
			if fixed != "" {
				return fmt.Errorf("the %s of the instance group %s cannot be updated; add a group of another name", fixed, a.InstanceGroupName)
			}
		}
	}
	return nil
}
