package hyperpod

import "encoding/json"

// Cluster is the properties of an AWS::SageMaker::Cluster.
type Cluster struct {
	ClusterName          string
	Orchestrator         struct{ Eks struct{ ClusterArn string } }
	VpcConfig            VpcConfig
	NodeRecovery         string
	NodeProvisioningMode string `json:",omitempty"`
	InstanceGroups       []InstanceGroup
}

// VpcConfig places nodes.
type VpcConfig struct {
	SecurityGroupIDs []string `json:"SecurityGroupIds"`
	Subnets          []string
}

// InstanceGroup is a group of nodes of one type.
type InstanceGroup struct {
	InstanceGroupName       string
	InstanceType            string
	InstanceCount           int
	ExecutionRole           string
	LifeCycleConfig         LifeCycleConfig
	InstanceStorageConfigs  []StorageConfig
	ThreadsPerCore          int                  `json:",omitempty"`
	OverrideVpcConfig       *VpcConfig           `json:",omitempty"`
	OnStartDeepHealthChecks []string             `json:",omitempty"`
	TrainingPlanArn         string               `json:",omitempty"`
	KubernetesConfig        KubernetesConfig     `json:",omitzero"`
	CapacityRequirements    CapacityRequirements `json:",omitzero"`
}

// CapacityRequirements are empty for on-demand nodes.
type CapacityRequirements struct {
	Spot *struct{} `json:",omitempty"`
}

// IsSpot reports whether the group takes Spot capacity.
func (g InstanceGroup) IsSpot() bool { return g.CapacityRequirements.Spot != nil }

// LifeCycleConfig names the script that a new node runs.
type LifeCycleConfig struct {
	SourceS3URI string `json:"SourceS3Uri"`
	OnCreate    string
}

// StorageConfig adds a disk, or gives the root disk a key.
type StorageConfig struct {
	EbsVolumeConfig Volume
}

// Volume is an EBS volume. The root one takes no size.
type Volume struct {
	VolumeSizeInGB int    `json:",omitempty"`
	VolumeKmsKeyID string `json:"VolumeKmsKeyId,omitempty"`
	RootVolume     bool   `json:",omitempty"`
}

// Key returns the key of the group's disks, or "" for AWS's.
func (g InstanceGroup) Key() string {
	if len(g.InstanceStorageConfigs) == 0 {
		return ""
	}
	return g.InstanceStorageConfigs[0].EbsVolumeConfig.VolumeKmsKeyID
}

// KubernetesConfig labels and taints a group's nodes.
type KubernetesConfig struct {
	Labels map[string]string `json:",omitempty"`
	Taints []Taint           `json:",omitempty"`
}

// Taint is a Kubernetes taint.
type Taint struct {
	Key    string
	Value  string `json:",omitempty"`
	Effect string
}

// ArnOutput is the template's one output.
const ArnOutput = "ClusterArn"

// Template is a CloudFormation template that holds one cluster.
type Template struct {
	AWSTemplateFormatVersion string
	Resources                struct {
		Cluster struct {
			Type       string
			Properties Cluster
		}
	}
	Outputs map[string]struct {
		Value map[string][]string
	}
}

// NewTemplate returns the template's JSON. Tokens in it stay intact.
func NewTemplate(cluster Cluster) string {
	template := Template{
		AWSTemplateFormatVersion: "2010-09-09",
		Outputs:                  map[string]struct{ Value map[string][]string }{ArnOutput: {map[string][]string{"Fn::GetAtt": {"Cluster", "ClusterArn"}}}},
	}
	template.Resources.Cluster.Type = "AWS::SageMaker::Cluster"
	template.Resources.Cluster.Properties = cluster
	text, _ := json.MarshalIndent(template, "", "  ") // text and numbers always encode
	return string(text) + "\n"
}

// StackPolicy refuses an update that would replace the cluster, which a Terraform plan shows as harmless.
const StackPolicy = `{
  "Statement": [
    {"Effect": "Allow", "Principal": "*", "Action": "Update:*", "Resource": "*"},
    {"Effect": "Deny", "Principal": "*", "Action": "Update:Replace", "Resource": "*"}
  ]
}
`
