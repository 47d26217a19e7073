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
	// VpcCni tunes the add-on that gives pods their addresses.
	VpcCni VpcCniOptions `yaml:"vpcCni"`
	// KubeProxy tunes the add-on that routes to Services.
	KubeProxy AddonOptions `yaml:"kubeProxy"`
	// PodIdentityAgent tunes the add-on that gives pods their roles.
	PodIdentityAgent AddonOptions `yaml:"podIdentityAgent"`
}

// VpcCniOptions are the `addons.vpcCni` section of drydock.yaml.
type VpcCniOptions struct {
	AddonOptions `yaml:",inline"`
	// PrefixDelegation gives nodes addresses in blocks of 16, so that small ones
	// hold up to 110 pods. Nodes that exist keep their limit. Default: false.
	PrefixDelegation bool `yaml:"prefixDelegation"`
	// Binding gives the CNI a role of its own, and says how its pods get it: podIdentity or irsa. The roles of node groups then go without
	// AmazonEKS_CNI_Policy. Default: the CNI uses its node's role.
	Binding Binding `yaml:"binding"`
}

const cniPolicy = "AmazonEKS_CNI_Policy"

// HasRole reports whether the CNI has a role of its own.
func (o VpcCniOptions) HasRole() bool { return o.Binding != "" }

var cniAccount = serviceAccount{"kube-system", "aws-node"}

func (o VpcCniOptions) validate() fault.List {
	faults := o.AddonOptions.validate()
	checkBinding(&faults, o.Binding)
	return faults
}

func (o VpcCniOptions) resolve(d addon.Descriptor, _ installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate()}
	if o.HasRole() {
		a.Role = roleFor(cniAccount, o.Binding)
	}
	return a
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
func (c clusterBuilder) firstAddons(cluster Cluster, oidcProvider []dependable) []dependable {
	if c.OnlyAutoModeNodes {
		return nil
	}
	install := func(s resourceScope, a addonInstall) dependable {
		a.preserve = true // if the cluster then refuses to go, its pods keep their network
		return s.addon(cluster, a)
	}
	proxy := install(c.child(kubeProxy.EksName), addonInstall{name: kubeProxy.EksName, AddonOptions: c.Addons.KubeProxy})
	agent := install(c.child(podIdentityAgent.EksName), addonInstall{name: podIdentityAgent.EksName, AddonOptions: c.Addons.PodIdentityAgent})

	s, cni := c.child(vpcCni.EksName), addonInstall{name: vpcCni.EksName, AddonOptions: c.Addons.VpcCni.addonOptions()}
	cni.Values = s.cniProxyValues(cluster).with(c.cniNetworkValues()).with(cni.Values)
	if c.Addons.VpcCni.HasRole() {
		cni.identity = s.newIdentity(cluster, cniAccount, c.Addons.VpcCni.Binding)
		cni.identity.permitCni(cluster)
		// On a live cluster its pods restart at once, and need whatever hands out the credentials.
		cni.after = append([]dependable{agent}, oidcProvider...)
	}
	return []dependable{install(s, cni), proxy, agent}
}
