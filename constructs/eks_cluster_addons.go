package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/installer"
)

var (
	vpcCni = addon.Descriptor{
		Path: fault.At("addons", "vpcCni"), EksName: "vpc-cni", Bundled: true, Pods: addon.Pods{PerNode: 1}, Tier: addon.WithCluster,
	}
	kubeProxy = addon.Descriptor{
		Path: fault.At("addons", "kubeProxy"), EksName: "kube-proxy", Bundled: true, Pods: addon.Pods{PerNode: 1}, Tier: addon.WithCluster,
	}
	podIdentityAgent = addon.Descriptor{
		Path: fault.At("addons", "podIdentityAgent"), EksName: "eks-pod-identity-agent", Pods: addon.Pods{PerNode: 1}, Tier: addon.WithCluster,
	}
)

func init() {
	installer.Register(vpcCni, VpcCniOptions.resolve)
	installer.Register(kubeProxy, AddonOptions.resolve)
	installer.Register(podIdentityAgent, AddonOptions.resolve)
}

// resolve gives no Install, since the EksCluster installs these.
func (o AddonOptions) resolve(d addon.Descriptor, _ installer.Platform) installer.AddOn {
	return installer.AddOn{Descriptor: d, Faults: o.validate()}
}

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

func (o ClusterAddonOptions) validate() fault.List {
	var faults fault.List
	faults.Nest(fault.At(vpcCni.Name()), o.VpcCni.validate())
	faults.Nest(fault.At(kubeProxy.Name()), o.KubeProxy.validate())
	faults.Nest(fault.At(podIdentityAgent.Name()), o.PodIdentityAgent.validate())
	return faults
}

// firstAddons are all DaemonSets, which turn active with no node.
func (c clusterBuilder) firstAddons(cluster Cluster) []dependable {
	var created []dependable
	for _, first := range []addonInstall{
		{name: vpcCni.EksName, AddonOptions: c.Addons.VpcCni.addonOptions()},
		{name: kubeProxy.EksName, AddonOptions: c.Addons.KubeProxy},
		{name: podIdentityAgent.EksName, AddonOptions: c.Addons.PodIdentityAgent},
	} {
		first.preserve = true // if the cluster then refuses to go, its pods keep their network
		created = append(created, c.child(first.name).addon(cluster, first))
	}
	return created
}
