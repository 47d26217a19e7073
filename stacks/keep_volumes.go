package stacks

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/input/chartdir"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/input/kubefile"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/hook"
)

// keepVolumes returns the hook that runs before any of the charts changes. A class's reclaim policy
// reaches only new volumes, and an upgrade deletes a claim that its chart no longer has.
func (s *stack) keepVolumes(cluster constructs.Cluster, earlier []cdktf.ITerraformDependable, charts []platform.Chart) []cdktf.ITerraformDependable {
	if !s.Stack(s.name).Protected || len(charts) == 0 && s.RetainedClass() == "" {
		return nil
	}
	input := hook.Keep{Target: s.target(), Endpoint: cluster.Endpoint, CertificateAuthority: cluster.CertificateAuthority, Proxy: cluster.ProxyURL}
	input.Class = s.RetainedClass()
	digest := sha256.New()
	fmt.Fprintln(digest, input.Class)
	for _, chart := range charts {
		input.Releases = append(input.Releases, s.chartNamespace(chart)+"/"+chart.Name)
		for _, text := range contentOf(chart) {
			fmt.Fprintln(digest, chart.Name, text)
		}
	}
	return []cdktf.ITerraformDependable{hook.OnChange(s.scope, "keep-volumes", &earlier, input, fmt.Sprintf("%.8x", digest.Sum(nil)))}
}

// contentOf describes what a release is made from, alike in every clone. Validate has read the files, and shown that all of it encodes.
func contentOf(chart platform.Chart) (texts []string) {
	var documents []kubefile.Document
	options := chart.ChartOptions
	if check.IsLocalPath(options.Chart) {
		options.Chart, _ = chartdir.Digest(options.Chart)
	}
	for _, file := range options.ValuesFiles {
		ofFile, _ := kubefile.Documents(file)
		documents = append(documents, ofFile...)
	}
	if options.ValuesFiles = nil; chart.Manifests != nil {
		objects, _ := kubefile.Objects(chart.Manifests.Path)
		for _, object := range objects {
			documents = append(documents, object.Document)
		}
	}
	text, _ := json.Marshal(options)
	texts = append(texts, string(text))
	for _, document := range documents {
		text, _ = json.Marshal(document.Content)
		texts = append(texts, string(text))
	}
	return texts
}
