// Package hyperpod holds what SageMaker HyperPod needs beside its resources:
// the on-create script, the template, and the facts of its instance types.
package hyperpod

import (
	_ "embed"
	"strings"

	"github.com/drydock/drydock/internal/catalog/instances"
)

// OnCreate is the lifecycle script that each node runs once.
//
//go:embed on_create.sh
var OnCreate string

// The dependency chart exists only in git, and its version does not follow its
// content. The commit is that of the tag v3.9.0.
const (
	ChartRepository = "https://github.com/aws/sagemaker-hyperpod-cli"
	ChartCommit     = "b01cf90676553a711ab1a8ac51422adbb09aef6b"
	ChartPath       = "helm_chart/HyperPodHelmChart"
	ChartName       = "hyperpod-helm-chart"
	Release         = "hyperpod-dependencies"
)

// ChartFolder is the name of the folder that holds the chart at a commit.
func ChartFolder(commit string) string { return "hyperpod-" + commit }

// Facts returns the facts of the EC2 type behind an ml. type.
func Facts(instanceType string) (instances.Facts, bool) {
	return instances.Lookup(strings.TrimPrefix(instanceType, "ml."))
}

// PodLimit returns how many pods a node holds: they all share one interface. It is 0 for an unknown type.
func PodLimit(instanceType string) int {
	facts, _ := Facts(instanceType)
	return max(facts.AddressesPerInterface-1, 0)
}

// Addresses returns how many of its subnet's addresses a full node takes. It is 0 for an unknown type.
func Addresses(instanceType string) int {
	facts, _ := Facts(instanceType)
	return facts.AddressesPerInterface + max(facts.NetworkCards-1, 0)
}
