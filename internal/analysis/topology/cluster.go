package topology

import (
	"slices"
	"strings"
)

const clusterType = "aws_eks_cluster"

// Cluster is an EKS cluster of this output.
type Cluster struct {
	*Block
	// ControlPlane is its network interfaces.
	ControlPlane Place
	Fleets       []*Fleet
	Releases     []*Release
}

func readCluster(b *Block) *Cluster {
	vpc := b.Get("vpc_config")
	c := &Cluster{Block: b, ControlPlane: PlaceOf(b, vpc.Get("subnet_ids"), vpc.Get("security_group_ids"))}
	c.ControlPlane.Groups = append(c.ControlPlane.Groups, b)
	return c
}

func (p *Platform) cluster(b *Block) *Cluster {
	if i := slices.IndexFunc(p.Clusters, func(c *Cluster) bool { return c.Block == b }); i >= 0 {
		return p.Clusters[i]
	}
	return nil
}

// ClusterOf returns the cluster that an EKS, Kubernetes or Helm resource is in, or nil if it is not in this output.
func (p *Platform) ClusterOf(b *Block) *Cluster {
	if IsKubernetes(b) {
		return p.cluster(b.Link(Connection(b.Provider()).Get("host"), clusterType))
	}
	return p.cluster(b.Link(b.Get("cluster_name"), clusterType))
}

// IsKubernetes reports whether a resource is made through the Kubernetes API.
func IsKubernetes(b *Block) bool {
	return strings.HasPrefix(b.Type, "kubernetes_") || b.Type == "helm_release" || b.Type == "kubectl_manifest"
}

// Manifest returns the object of a kubernetes_manifest or a kubectl_manifest.
func Manifest(b *Block) Value { return b.Get("manifest").Or(b.Get("yaml_body").Document()) }

// Settings is how a provider reaches a cluster.
type Settings interface {
	Get(name string, path ...string) Value
}

type helmSettings struct{ provider *Block }

func (h helmSettings) Get(name string, path ...string) Value {
	return h.provider.Get("kubernetes", name).Get(path...)
}

// Connection returns a Kubernetes or Helm provider's settings, which Helm nests.
func Connection(provider *Block) Settings {
	if provider != nil && strings.HasPrefix(provider.Name, "helm") {
		return helmSettings{provider}
	}
	return provider
}

// Objects returns the Kubernetes and Helm resources in a cluster.
func (p *Platform) Objects(c *Cluster) []*Block {
	var objects []*Block
	for _, stack := range p.Stacks {
		objects = append(objects, Where(stack.Resources(), func(b *Block) bool { return IsKubernetes(b) && p.ClusterOf(b) == c })...)
	}
	return objects
}

// Addons returns the cluster's EKS add-ons, and whether there can be no more.
func (c *Cluster) Addons() (addons []*Block, complete bool) {
	addons, complete = c.Attached("aws_eks_addon", "cluster_name")
	return addons, complete && !slices.ContainsFunc(addons, func(a *Block) bool { return !a.Get("addon_name").Known() })
}

// Addon returns the add-on of a name, if there is one.
func (c *Cluster) Addon(name string) (*Block, Verdict) {
	addons, complete := c.Addons()
	if i := slices.IndexFunc(addons, func(a *Block) bool { return a.Get("addon_name").Is(name) }); i >= 0 {
		return addons[i], Yes
	}
	return nil, noIfKnown(complete)
}

// Release returns the cluster's first release of a chart, or nil.
func (c *Cluster) Release(chart string) *Release {
	if i := slices.IndexFunc(c.Releases, func(r *Release) bool { return r.Chart == chart }); i >= 0 {
		return c.Releases[i]
	}
	return nil
}

// AutoMode reports whether EKS may run nodes of its own in the cluster.
func (c *Cluster) AutoMode() bool {
	enabled := c.Get("compute_config", "enabled")
	return !enabled.Absent() && !enabled.Is("false")
}

// FargateProfiles returns those of the cluster.
func (c *Cluster) FargateProfiles() []*Block {
	profiles, _ := c.Attached("aws_eks_fargate_profile", "cluster_name")
	return profiles
}

// KnowsItsNodes reports whether Fleets is all that pods can run on.
func (p *Platform) KnowsItsNodes(c *Cluster) bool {
	return p.KnowsItsFirstNodes(c) && len(c.FargateProfiles()) == 0 && c.Release("karpenter") == nil
}

// KnowsItsFirstNodes reports whether pods can run only on Fleets and FargateProfiles, until Karpenter does.
func (p *Platform) KnowsItsFirstNodes(c *Cluster) bool {
	_, complete := c.Attached("aws_eks_fargate_profile", "cluster_name")
	stray := slices.ContainsFunc(p.Fleets, func(f *Fleet) bool { return f.Cluster == nil && (f.Kind != Machines || f.UserData.HasUnevaluated()) })
	return complete && !stray && !c.AutoMode() && c.Get("remote_network_config").Absent() &&
		len(p.Of("aws_instance", "aws_cloudcontrolapi_resource", "awscc_sagemaker_cluster")) == 0
}
