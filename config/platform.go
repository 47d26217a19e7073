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
	// Name names the cluster, and with Region the platform's state. Required.
	Name string `yaml:"name"`
	// Region is the AWS region. Required.
	Region string `yaml:"region"`
	// Account is the only AWS account that the stacks may touch. Default: any.
	Account                string `yaml:"account"`
	constructs.Credentials `yaml:",inline"`
	// Tags go on every AWS resource that takes tags.
	Tags map[string]string `yaml:"tags"`
	// Protect is the default of every section's own `protect`. Default: true.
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
	// Imports is the file of an adopted cluster's resources, which `drydock adopt` writes. Default: Drydock creates the cluster.
	Imports string `yaml:"imports"`
	// Waivers accept findings of preflight, each with its reason.
	Waivers []preflight.Waiver `yaml:"waivers"`

	Network    Network                                       `yaml:"network"`
	Cluster    *constructs.EksClusterOptions                 `yaml:"cluster"`
	NodeGroups map[string]NodeGroup                          `yaml:"nodeGroups"`
	HyperPod   *constructs.HyperPodClusterOptions            `yaml:"hyperpod"`
	Lustre     *Lustre                                       `yaml:"lustre"`
	Addons     Addons                                        `yaml:"addons"`
	Namespaces map[string]constructs.NamespaceOptions        `yaml:"namespaces"`
	Identities map[string]constructs.WorkloadIdentityOptions `yaml:"identities"`
	Charts     map[string]Chart                              `yaml:"charts"`
	Nomad      *Nomad                                        `yaml:"nomad"`

	// Dir is the folder of the file. Load has made the paths in the options absolute.
	Dir string `yaml:"-"`
	// imported holds the content of Imports, by stack.
	imported map[string]constructs.ImportSet
	// document is nil unless Load has read the options.
	document *yamlfile.Document
	// renamings are those that resolveRenames has resolved.
	renamings []renaming
}

// State is the `state` section.
type State struct {
	// S3 keeps state in a bucket that you have, locked by a file beside it.
	S3 *S3State `yaml:"s3"`
}

// S3State is the `state.s3` section.
type S3State struct {
	// Bucket is the bucket's name. Required.
	Bucket string `yaml:"bucket"`
	// Region is the bucket's region. Default: the platform's.
	Region string `yaml:"region"`
	// KmsKeyArn encrypts the state and its lock. Default: the bucket's own encryption.
	KmsKeyArn string `yaml:"kmsKeyArn"`
}

// Network is the `network` section.
type Network struct {
	constructs.NetworkOptions `yaml:",inline"`
	// Existing uses a VPC that you have, and creates none. Beside it, cidr and
	// nat describe that VPC so that the other sections can be checked.
	Existing *constructs.Vpc `yaml:"existing"`
}

// NodeGroup is an entry of `nodeGroups`.
type NodeGroup struct {
	constructs.NodeGroupOptions `yaml:",inline"`
	// SelfManaged makes an Auto Scaling group instead of an EKS managed group. Default: false.
	SelfManaged bool `yaml:"selfManaged"`
	// RenamedFrom is the key that the entry had when it was deployed. The group keeps that name, and its nodes, for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

// Chart is an entry of `charts`, whose key names the release.
type Chart struct {
	constructs.ChartOptions `yaml:",inline"`
	// After names charts and add-ons that must be ready first. Every chart follows the
	// add-ons anyway. Name lustre if the chart mounts one of its claims.
	After []string `yaml:"after"`
	// Identity names an entry of `identities`, whose service account the chart's pods then use.
	Identity string `yaml:"identity"`
	// RenamedFrom is the key that the entry had when it was deployed. The release keeps that name, and its volumes, for as long as this stays.
	RenamedFrom string `yaml:"renamedFrom"`
}

// vpc returns the network as far as it is known before a deploy: the subnets
// of a network that Drydock creates have placeholders for ids.
func (n Network) vpc() constructs.Vpc {
	if n.Existing != nil {
		vpc := *n.Existing
		vpc.Zones, vpc.Cidr = n.Zones, n.Cidr
		return vpc
	}
	vpc := constructs.Vpc{Zones: n.Zones, Cidr: n.WithDefaults().Cidr, PublicSubnets: map[string]string{}, PrivateSubnets: map[string]string{}}
	for _, zone := range n.Zones {
		vpc.PublicSubnets[zone], vpc.PrivateSubnets[zone] = "public-"+zone, "private-"+zone
	}
	return vpc
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
