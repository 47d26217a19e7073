// Package config reads drydock.yaml. Most of its options are those of package
// constructs; here are the ones that belong to a platform as a whole.
package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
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
	// renamings are those that WithRealNames has resolved.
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

// Unprotect does what `protect: false` at the top and in every section would.
func (p *Platform) Unprotect() {
	p.Protect = new(false)
	if p.Cluster != nil {
		p.Cluster.Protect = nil
	}
	if p.Needs(EfsStack) {
		p.Nomad.Efs.Protect = nil
	}
	if p.Lustre != nil {
		p.Lustre.Protect = nil
	}
}

// ClusterOptions returns the cluster's options, completed by what other
// sections ask of it. The platform must have a cluster.
func (p *Platform) ClusterOptions() constructs.EksClusterOptions {
	options := *p.Cluster
	options.Protect = cmp.Or(options.Protect, p.Protect)
	options.Irsa = options.Irsa || slices.ContainsFunc(p.roleHolders(), func(h roleHolder) bool { return h.binding == constructs.Irsa })
	if options.EgressCidrs == nil && p.Builds(NetworkStack) && p.Network.Nat == constructs.NatNone && !p.HasPublicNodes() {
		options.EgressCidrs = []string{} // all that the routes reach
	}
	return options
}

// HasNodes reports whether the cluster has nodes of any kind. An adopted one is taken to have some.
func (p *Platform) HasNodes() bool { return len(p.NodeGroups) > 0 || p.HyperPod != nil || p.Adopted() }

// HasPrivateNodes reports whether any node is in a private subnet.
func (p *Platform) HasPrivateNodes() bool {
	return p.HyperPod != nil || slices.ContainsFunc(slices.Collect(maps.Values(p.NodeGroups)), func(group NodeGroup) bool {
		return group.Subnets != constructs.PublicSubnets
	})
}

// HasPublicNodes reports whether any node is in a public subnet.
func (p *Platform) HasPublicNodes() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(p.NodeGroups)), func(group NodeGroup) bool { return group.Subnets == constructs.PublicSubnets })
}

// NoInternet reports whether some nodes have no way out of the VPC.
func (p *Platform) NoInternet() bool {
	return p.Network.Nat == constructs.NatNone && p.HasPrivateNodes()
}

// Autoscaled reports whether the Cluster Autoscaler decides a group's size.
func (p *Platform) Autoscaled(group NodeGroup) bool {
	return p.Addons.ClusterAutoscaler != nil && group.Max > group.Min
}

// Vpc returns the network as far as it is known before a deploy: the subnets
// of a network that Drydock creates have placeholders for ids.
func (n Network) Vpc() constructs.Vpc {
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
