package preflight_test

import (
	"slices"
	"testing"

	"github.com/drydock/drydock/preflight"
	"github.com/drydock/drydock/test/synth"
)

func TestSmallSubnetsAreReportedForEachKindOfNode(t *testing.T) {
	const base = "name: demo\nregion: us-west-2\ncluster: {version: '1.36'}\nnetwork: {cidr: 10.0.0.0/22, zones: [us-west-2a, us-west-2b]}\n"
	for _, nodes := range []string{
		"nodeGroups: {a: {instanceTypes: [m7i.large], min: 2, max: 10}}",
		"nodeGroups: {a: {instanceTypes: [m7i.large], min: 2, max: 4, maxPods: 110}}",
		"nodeGroups: {a: {instanceTypes: [m7i.large], min: 2, max: 10}}\naddons: {vpcCni: {prefixDelegation: true}}",
		"hyperpod: {instanceGroups: {a: {instanceType: ml.p5.48xlarge, count: 4}}}",
	} {
		report, err := preflight.Check(synth.Platform(t, base+nodes).Dir)
		synth.Must(t, err)
		if !slices.ContainsFunc(report.Findings, func(f preflight.Finding) bool { return f.Rule == "subnet-too-small" }) {
			t.Errorf("%s: got %v", nodes, report.Findings)
		}
	}
}
