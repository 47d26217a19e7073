// Package config reads drydock.yaml. Most of its options are those of package
// constructs; here are the ones that belong to a platform as a whole.
package config

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/input/yamlfile"
	"github.com/drydock/drydock/preflight"
)

// Platform is a drydock.yaml.
type Platform struct {
	// Extends names a file, or several, whose keys this one inherits and can override. A later one wins.
	Extends []string `yaml:"extends"`
	// Name names the cluster, and with Region the platform's state. Required.
	Name string `yaml:"name"`
	// Region is the AWS region. Required.
	Region string `yaml:"region"`
	// Account is the only AWS account that the stacks may touch. Default: any.
	Account                string `yaml:"account"`
	constructs.Credentials `yaml:",inline"`
	LandingZone            `yaml:",inline"`
	// Tags are AWS tags for every resource that takes them.
	Tags map[string]string `yaml:"tags"`
	// Protect refuses any deploy or destroy that would delete data or the control plane. A section's own `protect` overrides it. Default: true.
	Protect *bool `yaml:"protect"`
	// GiveUp lists entries whose data may go although Protect is on, by their place in this file, such as charts.db.
	GiveUp []string `yaml:"giveUp"`
	// SeparateFrom lists other platforms, as name or name/region, that were deployed from this file and stay beside this one.
	SeparateFrom []string `yaml:"separateFrom"`
	// State says where Terraform keeps its state. Default: in .state/.
	State State `yaml:"state"`
	// Retire lists stacks that the configuration no longer needs. Deploying one removes what it held.
	Retire []string `yaml:"retire"`
	// ImageMirror is a registry, with an optional path, that holds the built-in charts' images.
	ImageMirror string `yaml:"imageMirror"`
	// Imports is the path of the file that lists an adopted cluster's resources, which `drydock adopt` writes. Default: Drydock creates the
	// cluster.
	Imports string `yaml:"imports" read:"path"`
	// Waivers are the findings of `drydock check` that you accept, each with its reason.
	Waivers []preflight.Waiver `yaml:"waivers"`

	// Network is the VPC that Drydock builds, or one that you have. Required.
	Network Network `yaml:"network"`
	// Cluster is the EKS control plane. Default: none.
	Cluster *constructs.EksClusterOptions `yaml:"cluster"`
	// NodeGroups are groups of EC2 nodes, under names of your choice.
	NodeGroups map[string]NodeGroup `yaml:"nodeGroups"`
	// NodePools are nodes that Karpenter or Auto Mode launches when pods need them.
	NodePools map[string]constructs.NodePoolOptions `yaml:"nodePools"`
	// HyperPod is a SageMaker HyperPod cluster whose nodes join the EKS cluster. Default: none.
	HyperPod *constructs.HyperPodClusterOptions `yaml:"hyperpod"`
	// Lustre is an FSx for Lustre file system, with its links to S3 and its claims. Default: none.
	Lustre *Lustre `yaml:"lustre"`
	// Addons are the controllers and drivers that run in the cluster.
	Addons Addons `yaml:"addons"`
	// Namespaces are Kubernetes namespaces, under their names.
	Namespaces map[string]constructs.NamespaceOptions `yaml:"namespaces"`
	// Identities are IAM roles for pods, under names of your choice.
	Identities map[string]constructs.WorkloadIdentityOptions `yaml:"identities"`
	// Charts are your Helm releases, under their names.
	Charts map[string]Chart `yaml:"charts"`
	// Nomad is a Nomad cluster on EC2. Default: none.
	Nomad *Nomad `yaml:"nomad"`

	// LustreFileSystems are more FSx for Lustre file systems, under names of your choice. They are in stacks of their own, named lustre-<name>.
	LustreFileSystems map[string]Lustre `yaml:"lustreFileSystems"`
	// FargateProfiles are profiles, under names of your choice, that select pods to run on Fargate and not on nodes.
	FargateProfiles map[string]constructs.FargateProfileOptions `yaml:"fargateProfiles"`
	// FargateLogs, if false, leaves Fargate's log router to you. Default: true, which sends the containers' output to CloudWatch Logs.
	FargateLogs *bool `yaml:"fargateLogs"`
	// Efs is a file system for the cluster, with the storage class efs. Default: none.
	Efs *constructs.EfsOptions `yaml:"efs"`
	// Registries are the credentials for private charts, under names of your choice.
	Registries map[string]constructs.RegistryOptions `yaml:"registries"`
	// Manifests are plain Kubernetes files.
	Manifests map[string]Manifests `yaml:"manifests"`
	// Modules are your own Terraform. Each is a stack of that name.
	Modules map[string]Module `yaml:"modules"`
	// Overrides are patches to the Terraform that Drydock writes, for arguments that have no key here. They apply in the order of their names.
	Overrides map[string]constructs.OverrideOptions `yaml:"overrides"`

	// Dir is the folder of the file. Load has made the paths in the options absolute.
	Dir string `yaml:"-"`
	// imported holds the content of Imports, by stack.
	imported map[string]constructs.ImportSet
	// document is nil unless Load has read the options.
	document *yamlfile.Document
	// renamings are those that resolveRenames has resolved.
	renamings []renaming
}

// Chart is an entry of `charts`, whose key names the release.
type Chart struct {
	constructs.ChartOptions `yaml:",inline"`
	// ValuesFrom puts outputs of stacks at paths in the values, as in database.host: reports.endpoint.
	ValuesFrom map[string]string `yaml:"valuesFrom"`
	// After names charts, manifests and add-ons that must be ready first. Every chart follows the
	// add-ons anyway. Name lustre if the chart mounts one of its claims.
	After []string `yaml:"after"`
	// Identity names an entry of `identities`, whose service account the chart's pods then use.
	Identity string `yaml:"identity"`
	// RenamedFrom is the key that the entry had when it was deployed. The release keeps that name, and its volumes, for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
