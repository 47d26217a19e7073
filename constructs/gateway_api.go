package constructs

import (
	"cmp"
	"path"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/gatewayapi"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/installer"
)

var gatewayAPI = addon.Descriptor{
	Path:   fault.At("addons", "gatewayApi"),
	ID:     gatewayapi.Chart,
	Groups: []string{"gateway.networking.k8s.io"},
	// The load balancer controller and Istio serve Gateways only if they find these when they start.
	Tier: addon.APIs,
}

func init() { installer.Register(gatewayAPI, GatewayAPIOptions.resolve) }

// GatewayAPIOptions are the `addons.gatewayApi` section of drydock.yaml. The definitions are published only in git, so `drydock fetch` gets them.
type GatewayAPIOptions struct {
	// Repository is the git repository to fetch from. Default: that of kubernetes-sigs.
	Repository string `yaml:"repository"`
	// Commit is the full hash of the commit to fetch. Default: that of v1.6.1.
	Commit string `yaml:"commit"`
}

// WithDefaults returns the options with every default filled in.
func (o GatewayAPIOptions) WithDefaults() GatewayAPIOptions {
	return GatewayAPIOptions{Repository: cmp.Or(o.Repository, gatewayapi.Repository), Commit: cmp.Or(o.Commit, gatewayapi.Commit)}
}

func (o GatewayAPIOptions) validate() (faults fault.List) {
	gitRepository.Check(&faults, fault.At("repository"), o.Repository)
	gitCommit.Check(&faults, fault.At("commit"), o.Commit)
	return faults
}

func (o GatewayAPIOptions) resolve(d addon.Descriptor, _ installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate(), Releases: []string{gatewayapi.Chart}}
	a.Install = installWith(func(s installer.Stack, _ Cluster) (dependable, error) {
		built, err := NewGatewayAPI(s.Scope, s.ID, GatewayAPIProps{GatewayAPIOptions: o, ChartsDir: s.ChartsDir, DependsOn: s.DependsOn})
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
	return a
}

// GatewayAPIProps configure a GatewayAPI.
type GatewayAPIProps struct {
	GatewayAPIOptions
	// ChartsDir is the folder that `drydock fetch` fills, absolute or relative to the stack's own. No tokens. Required.
	ChartsDir string

	// Provider is a Helm provider.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// GatewayAPI is the standard channel of the Gateway API's CustomResourceDefinitions.
type GatewayAPI struct {
	Construct cdk.Construct
	// Resource is the helm_release. Controllers that serve Gateways should depend on it.
	Resource cdktf.TerraformResource
}

// NewGatewayAPI installs the definitions as a release, so that they are upgraded.
func NewGatewayAPI(scope cdk.Construct, id string, props GatewayAPIProps) (*GatewayAPI, error) {
	faults := props.validate()
	check.Required(&faults, fault.At("ChartsDir"), props.ChartsDir, "give the folder that `drydock fetch` fills, such as ../../../.charts")
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *GatewayAPI {
		config := s.releaseConfig(gatewayapi.Chart, ChartOptions{Namespace: "kube-system"})
		s.useFetched(config, path.Join(props.ChartsDir, gatewayapi.Folder(props.WithDefaults().Commit)),
			"The Gateway API's definitions are not here. Run `drydock fetch`, as `make deploy` does.")
		return &GatewayAPI{Construct: s.scope, Resource: s.newRelease("release", config)}
	})
}
