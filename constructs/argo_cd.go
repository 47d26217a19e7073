package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/installer"
)

var argoCD = addon.Descriptor{
	Path:   fault.At("addons", "argoCd"),
	ID:     "argo-cd",
	Groups: []string{"argoproj.io"},
	Chart: addon.Chart{
		Repository: "https://argoproj.github.io/argo-helm", Name: "argo-cd", Version: "10.1.1", Release: "argocd",
		Images: []addon.Image{
			{Key: "global.image.repository", Repository: "quay.io/argoproj/argocd"},
			{Key: "dex.image.repository", Repository: "ghcr.io/dexidp/dex"},
			{Key: "redis.image.repository", Repository: "ecr-public.aws.com/docker/library/redis"},
		},
	},
	Namespace:      "argocd",
	Pods:           addon.Pods{Replicas: 7},
	TolerationsKey: "global.tolerations",
	// It deploys what needs any of the others, and in a destroy must stop before they do, or it would put back what is deleted.
	Tier: addon.Delivery,
}

func init() { installer.Register(argoCD, ArgoCDOptions.resolve) }

// ArgoCDOptions are the `addons.argoCd` section of drydock.yaml.
type ArgoCDOptions struct {
	ChartSource `yaml:",inline"`
	// Values are Helm values, merged over those that Drydock sets.
	Values Values `yaml:"values"`
}

func (o ArgoCDOptions) check() fault.List {
	faults := o.validate()
	o.Values.check(&faults)
	return faults
}

func (o ArgoCDOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveChart(d, p, o.check())
	a.Namespaces, a.KeepsNamespaces = []string{d.Namespace}, true
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := NewArgoCD(s.Scope, s.ID, ArgoCDProps{ArgoCDOptions: o, Cluster: cluster, DependsOn: s.DependsOn})
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
	return a
}

// ArgoCDProps configure an ArgoCD.
type ArgoCDProps struct {
	ArgoCDOptions
	Cluster Cluster

	// Provider is a Helm provider.
	Provider cdktf.TerraformProvider
	// DependsOn should name every other add-on.
	DependsOn []cdktf.ITerraformDependable
}

// ArgoCD is Argo CD, reachable only inside the cluster.
type ArgoCD struct {
	Construct cdk.Construct
	// Resource is the helm_release. Whatever creates an Application should depend on it.
	Resource cdktf.TerraformResource
}

// NewArgoCD installs Argo CD in the namespace argocd. It needs no role to deploy into its own cluster.
func NewArgoCD(scope cdk.Construct, id string, props ArgoCDProps) (*ArgoCD, error) {
	return build(within(scope, props.Provider, props.DependsOn), id, props.check(), func(s resourceScope) *ArgoCD {
		chart := argoCD.Chart
		config := s.releaseConfig(chart.Release, ChartOptions{
			Chart: chart.Name, Repository: cmp.Or(props.Repository, chart.Repository), Version: cmp.Or(props.Version, chart.Version), Namespace: argoCD.Namespace,
			Values: valuesAt(argoCD.TolerationsKey, props.Cluster.tolerations()).with(props.mirrorValues(chart)).with(props.Values),
		})
		// Helm never deletes such a namespace. Deleting it would hang on the finalizers of Applications, which only Argo CD removes.
		config.CreateNamespace = true
		return &ArgoCD{Construct: s.scope, Resource: s.newRelease("release", config)}
	})
}
