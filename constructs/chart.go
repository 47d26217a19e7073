package constructs

import (
	"cmp"
	"path/filepath"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/chartdir"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/helm/release"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// ChartProps configure a Chart.
type ChartProps struct {
	ChartOptions
	// Name is the release's name. Default: the construct's id.
	Name string
	// Identity gives the chart's pods a role. It sets the service account in the
	// values, and is the default for Namespace.
	Identity *WorkloadIdentity
	// ValuesFrom puts tokens, of any type, at paths in the values, such as database.host.
	ValuesFrom map[string]string
	// Guard lets the chart take over a release that another stack has let go. Default: the install would fail.
	Guard *Guard

	// Provider is a Helm provider.
	Provider cdktf.TerraformProvider
	// AwsProvider reads SecretValues.
	AwsProvider cdktf.TerraformProvider
	DependsOn   []cdktf.ITerraformDependable
}

// Chart is a Helm release.
type Chart struct {
	Construct cdk.Construct
	// Resource is the helm_release.
	Resource cdktf.TerraformResource
}

// NewChart creates a release. A local chart is copied into the stack's folder
// under a digest of its files, so a change to any of them makes a new revision.
func NewChart(scope cdk.Construct, id string, props ChartProps) (*Chart, error) {
	name := cmp.Or(props.Name, id)
	faults := props.Validate(name)
	faults.Nest(nil, props.ValidateValuesFrom(props.ValuesFrom))
	checkTokens(&faults, fault.At("ValuesFrom"), props.ValuesFrom)
	props.Values, props.ValuesFiles = props.merged(new(fault.List)), nil // Validate reports the files
	if identity := props.Identity; identity != nil {
		faults.Nest(nil, props.ValidateIdentity(identity.Namespace, identity.ServiceAccount))
		props.Namespace = cmp.Or(props.Namespace, identity.Namespace)
		props.Values = valuesAt(props.WithDefaults().ServiceAccountPath, identity.chartValues()).with(props.Values)
		props.DependsOn = slices.Concat(props.DependsOn, identity.Ready)
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Chart {
		config := s.releaseConfig(name, props.ChartOptions)
		if len(props.SecretValues)+len(props.ValuesFrom) > 0 {
			config.Values = s.valuesWithTokens(props)
		}
		resource := s.newRelease("release", config)
		props.Guard.takeOverRelease(resource)
		return &Chart{Construct: s.scope, Resource: resource}
	})
}

// takeOverRelease lets a release be installed over one that another stack has let go. The guard may be nil.
func (g *Guard) takeOverRelease(release cdktf.TerraformResource) {
	if g != nil {
		release.AddOverride(new("upgrade_install"), "${"+g.exists(release)+"}")
		release.SetLifecycle(ignoring("upgrade_install"))
	}
}

// sensitiveComment, at the end of a YAML text, makes Terraform hide all of that text.
const sensitiveComment = `#${sensitive("")}` + "\n"

func (s resourceScope) release(name string, options ChartOptions) cdktf.TerraformResource {
	return s.newRelease("release", s.releaseConfig(name, options))
}

func (s resourceScope) newRelease(id string, config *release.ReleaseConfig) cdktf.TerraformResource {
	return release.NewRelease(s.scope, &id, config)
}

func (s resourceScope) releaseConfig(name string, options ChartOptions) *release.ReleaseConfig {
	options = options.WithDefaults()
	config := &release.ReleaseConfig{
		Provider: s.provider, DependsOn: s.after(),
		Name:          &name,
		Namespace:     &options.Namespace,
		Chart:         tftext.Ptr(options.Chart),
		Repository:    tftext.Ptr(options.Repository),
		Version:       tftext.Ptr(options.Version),
		Wait:          *options.Wait,
		Timeout:       number(options.TimeoutSeconds),
		CleanupOnFail: true,
		MaxHistory:    number(10),
		// A failed upgrade is rolled back. Helm would wait for the pods if this were on without Wait.
		Atomic: *options.Wait,
		// With a revision the provider leaves the values out of its metadata, which every plan prints.
		SetWoRevision: number(1),
	}
	if check.IsLocalPath(options.Chart) {
		config.Chart = tftext.Ptr("./" + s.copyChart(options.Chart))
	}
	if len(options.Values) > 0 {
		config.Values = options.Values.template()
	}
	return config
}

// copyChart returns the copy's path in the stack's folder, which is the same on every machine.
func (s resourceScope) copyChart(chart string) string {
	// Validate has read the chart, so neither fails.
	digest, _ := chartdir.Digest(chart)
	absolute, _ := filepath.Abs(chart)
	return *cdktf.NewTerraformAsset(s.scope, new("chart"), &cdktf.TerraformAssetConfig{Path: &absolute, AssetHash: &digest}).Path()
}

// useFetched gives a release the chart that `drydock fetch` puts in a folder, and fails the plan if that is not there.
func (s resourceScope) useFetched(config *release.ReleaseConfig, folder, ifMissing string) {
	config.Chart = tftext.Ptr(folder)
	chartFile := cdktf.NewTerraformLocal(s.scope, new("chart-file"), tftext.Escape(folder+"/Chart.yaml"))
	config.Lifecycle = &cdktf.TerraformResourceLifecycle{Precondition: &[]*cdktf.Precondition{{
		Condition: cdktf.Token_AsString(cdktf.Fn_Fileexists(chartFile.AsString()), nil), ErrorMessage: &ifMissing,
	}}}
}
