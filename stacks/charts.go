package stacks

import (
	"cmp"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/tfblock"
)

// charts adds those of the user's charts and manifests that belong in this stack.
func (s *stack) charts(
	cluster constructs.Cluster, earlier []cdktf.ITerraformDependable, identities map[string]*constructs.WorkloadIdentity, inNamespace prerequisites,
) error {
	s.releaseOthersCharts()
	own := slices.DeleteFunc(slices.Clone(s.Charts), func(chart platform.Chart) bool { return chart.Stack != s.name })
	earlier = slices.Concat(earlier, s.keepVolumes(cluster, earlier, own))
	releases := map[string]cdktf.TerraformResource{}
	var definitions []cdktf.TerraformResource
	for _, chart := range own {
		var err error
		if chart.Manifests == nil {
			after := slices.Concat(earlier, inNamespace[s.chartNamespace(chart)], among(releases, chart.After))
			releases[chart.Name], err = s.chart(chart, identities[chart.Identity], after)
		} else {
			// Its objects may be in any namespace.
			var defining cdktf.TerraformResource
			if releases[chart.Name], defining, err = s.manifests(chart, slices.Concat(earlier, inNamespace.all())); defining != nil {
				definitions = append(definitions, defining)
			}
			waitFor(releases[chart.Name], among(releases, chart.After)...)
		}
		if err != nil {
			return err
		}
	}
	for _, defining := range definitions {
		for _, chart := range own {
			waitFor(releases[chart.Name], defining)
		}
	}
	return s.signIn()
}

func (s *stack) chart(chart platform.Chart, identity *constructs.WorkloadIdentity, after []cdktf.ITerraformDependable) (cdktf.TerraformResource, error) {
	built, err := constructs.NewChart(s.section(chart), chart.Name, constructs.ChartProps{
		ChartOptions: s.reader().Chart(chart.ChartOptions), ValuesFrom: s.reader().Each(chart.ValuesFrom), Identity: identity, Guard: s.guard, DependsOn: after,
	})
	if err != nil {
		return nil, err
	}
	return built.Resource, nil
}

func (s *stack) manifests(chart platform.Chart, after []cdktf.ITerraformDependable) (objects, definitions cdktf.TerraformResource, _ error) {
	props := constructs.ManifestsProps{
		ManifestsOptions: chart.Manifests.ManifestsOptions, ValuesFrom: map[string]map[string]string{}, Guard: s.guard, DependsOn: after,
	}
	for object, references := range chart.Manifests.ValuesFrom {
		props.ValuesFrom[object] = s.reader().Each(references)
	}
	built, err := constructs.NewManifests(s.section(chart), chart.Name, props)
	if err != nil {
		return nil, nil, err
	}
	return built.Resource, built.Definitions, nil
}

// signIn comes after the stack's last release.
func (s *stack) signIn() error {
	if len(s.options.Registries) == 0 {
		return nil
	}
	helm, _ := s.scope.Node().FindChild(new("helm")).(cdktf.TerraformProvider)
	_, err := constructs.NewRegistries(s.scope, "registries", constructs.RegistriesProps{Registries: s.options.Registries, HelmProvider: helm})
	return err
}

// among returns those of the named releases that the stack has.
func among(releases map[string]cdktf.TerraformResource, names []string) (found []cdktf.ITerraformDependable) {
	for _, name := range names {
		if releases[name] != nil {
			found = append(found, releases[name])
		}
	}
	return found
}

// waitFor adds to the dependencies of a resource, which may be nil.
func waitFor(resource cdktf.TerraformResource, earlier ...cdktf.ITerraformDependable) {
	if resource == nil || len(earlier) == 0 {
		return
	}
	var addresses []string
	for _, address := range *cmp.Or(resource.DependsOn(), new([]*string)) {
		addresses = append(addresses, *address)
	}
	for _, other := range earlier {
		if address := tfblock.Address(other.(cdktf.TerraformResource)); !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	resource.SetDependsOn(jsii.Strings(addresses...))
}

// section returns the parent of a chart's construct, which is named as in drydock.yaml.
func (s *stack) section(chart platform.Chart) cdk.Construct {
	id := "charts"
	if chart.Manifests != nil {
		id = "manifests"
	}
	if parent, made := s.scope.Node().TryFindChild(&id).(cdk.Construct); made {
		return parent
	}
	return cdk.NewConstruct(s.scope, &id)
}

// releaseOthersCharts lets go of the charts and manifests that belong in another stack, which then takes them over as they run.
func (s *stack) releaseOthersCharts() {
	for _, chart := range s.Charts {
		if chart.Stack != s.name {
			entry := cdk.NewConstruct(s.section(chart), &chart.Name)
			if tfblock.Forget(entry, "release", "helm_release"); chart.Manifests != nil {
				tfblock.Forget(entry, "definitions", "helm_release")
			}
		}
	}
}

func (s *stack) chartNamespace(chart platform.Chart) string {
	return cmp.Or(chart.Namespace, s.Identities[chart.Identity].Namespace, "default")
}
