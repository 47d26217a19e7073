package stacks

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/input/chartdir"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/tfblock"
)

// charts adds those of the user's charts that belong in this stack.
func (s *stack) charts(
	cluster constructs.Cluster, earlier []cdktf.ITerraformDependable, identities map[string]*constructs.WorkloadIdentity, inNamespace prerequisites,
) (err error) {
	parent, charts := s.releaseOthersCharts(), map[string]*constructs.Chart{}
	var names []string
	for _, chart := range s.Charts {
		if chart.Stack == s.name {
			names = append(names, chart.Name)
		}
	}
	earlier = slices.Concat(earlier, s.keepVolumes(cluster, earlier, names))
	for _, name := range names {
		options := s.Chart(name)
		props := constructs.ChartProps{
			ChartOptions: options.ChartOptions, Identity: identities[options.Identity], Guard: s.guard,
			DependsOn: slices.Concat(earlier, inNamespace[s.chartNamespace(name)]),
		}
		for _, predecessor := range options.After {
			if chart := charts[predecessor]; chart != nil {
				props.DependsOn = append(props.DependsOn, chart.Resource)
			}
		}
		if charts[name], err = constructs.NewChart(parent, name, props); err != nil {
			return err
		}
	}
	return nil
}

// releaseOthersCharts lets go of the charts that belong in another stack, which then takes
// them over as they run. It returns the parent of this stack's own.
func (s *stack) releaseOthersCharts() cdk.Construct {
	parent := cdk.NewConstruct(s.scope, new("charts"))
	for _, chart := range s.Charts {
		if chart.Stack != s.name {
			tfblock.Forget(cdk.NewConstruct(parent, &chart.Name), "release", "helm_release")
		}
	}
	return parent
}

func (s *stack) chartNamespace(name string) string {
	chart := s.Chart(name)
	return cmp.Or(chart.Namespace, s.Identities[chart.Identity].Namespace, "default")
}

// keepVolumes returns the hook that runs before any of the charts changes. A class's reclaim policy
// reaches only new volumes, and an upgrade deletes a claim that its chart no longer has.
func (s *stack) keepVolumes(cluster constructs.Cluster, earlier []cdktf.ITerraformDependable, names []string) []cdktf.ITerraformDependable {
	if !s.Stack(s.name).Protected || len(names) == 0 && s.RetainedClass() == "" {
		return nil
	}
	input := hook.Keep{Target: s.target(), Endpoint: cluster.Endpoint, CertificateAuthority: cluster.CertificateAuthority, Proxy: cluster.ProxyURL}
	input.Class = s.RetainedClass()
	digest := sha256.New()
	fmt.Fprintln(digest, input.Class)
	for _, name := range names {
		input.Releases = append(input.Releases, s.chartNamespace(name)+"/"+name)
		options := s.Chart(name).ChartOptions
		if chartdir.IsLocal(options.Chart) {
			options.Chart, _ = chartdir.Digest(options.Chart) // Validate has read it
		}
		text, _ := json.Marshal(options) // Validate has shown that the values encode
		fmt.Fprintln(digest, name, string(text))
	}
	return []cdktf.ITerraformDependable{hook.OnChange(s.scope, "keep-volumes", &earlier, input, fmt.Sprintf("%.8x", digest.Sum(nil)))}
}
