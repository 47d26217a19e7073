package constructs

import "github.com/drydock/drydock/fault"

// ClusterAddonOptions tune the add-ons that an EksCluster installs, because no
// node works without them. In drydock.yaml they are part of `addons`.
type ClusterAddonOptions struct {
	VpcCni           VpcCniOptions `yaml:"vpcCni"`
	KubeProxy        AddonOptions  `yaml:"kubeProxy"`
	PodIdentityAgent AddonOptions  `yaml:"podIdentityAgent"`
}

// VpcCniOptions are the `addons.vpcCni` section of drydock.yaml.
type VpcCniOptions struct {
	AddonOptions `yaml:",inline"`
	// PrefixDelegation gives nodes addresses in blocks of 16, so that small ones
	// hold up to 110 pods. Nodes that exist keep their limit. Default: false.
	PrefixDelegation bool `yaml:"prefixDelegation"`
}

func (o VpcCniOptions) addonOptions() AddonOptions {
	if o.PrefixDelegation {
		o.Values = Values{"env": Values{"ENABLE_PREFIX_DELEGATION": "true", "WARM_PREFIX_TARGET": "1"}}.with(o.Values)
	}
	return o.AddonOptions
}

// Validate reports what is wrong with any of the three.
func (o ClusterAddonOptions) Validate() fault.List {
	var faults fault.List
	faults.Nest(fault.At("vpcCni"), o.VpcCni.Validate())
	faults.Nest(fault.At("kubeProxy"), o.KubeProxy.Validate())
	faults.Nest(fault.At("podIdentityAgent"), o.PodIdentityAgent.Validate())
	return faults
}

// firstAddons are all DaemonSets, which turn active with no node.
func (c clusterBuilder) firstAddons(cluster Cluster) []dependable {
	var created []dependable
	for _, first := range []addon{
		{name: "vpc-cni", AddonOptions: c.Addons.VpcCni.addonOptions()},
		{name: "kube-proxy", AddonOptions: c.Addons.KubeProxy},
		{name: podIdentityAgent, AddonOptions: c.Addons.PodIdentityAgent},
	} {
		first.preserve = true // if the cluster then refuses to go, its pods keep their network
		created = append(created, c.child(first.name).addon(cluster, first))
	}
	return created
}
