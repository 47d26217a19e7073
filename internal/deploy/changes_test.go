package deploy_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/app"
)

const (
	localBackend = `"terraform":{"backend":{"local":{"path":"../../../.state/demo/network.tfstate"}}}`
	s3Backend    = `"terraform":{"backend":{"s3":{"bucket":"b","key":"demo/network.tfstate"}}}`

	// s3Engine serves the file of the key that the folder's backend names.
	s3Engine = `#!/bin/sh
case $1 in
init) touch initialised ;;
state) [ -e initialised ] || exit 1; cat "../../../.state/$(sed 's/.*"key":"\([^"]*\)".*/\1/' backend.tf.json)" 2>/dev/null || true ;;
esac
`
)

// withBackend is a platform of the one stack cluster, laid out as drydock would, with its states in .state/demo.
func withBackend(t *testing.T, backend, resources string) *platform {
	p := newPlatform(t)
	p.write("engine", s3Engine)
	p.OutDir, p.ConfigFile, p.Platform.Protect = filepath.Join(p.OutDir, "cdktf.out.demo.us-west-2"), "drydock.yaml", nil
	p.Stacks = []app.Stack{{Name: "cluster", Dir: filepath.Join(p.OutDir, "stacks", "cluster")}}
	p.write("manifest.json", `{"stacks":{"cluster":{}}}`)
	p.write("stacks/cluster/cdk.tf.json", "{"+backend+resources+"}")
	return p
}

func TestADroppedStackIsRefusedWhileItHoldsAnything(t *testing.T) {
	for _, backend := range []string{localBackend, s3Backend} {
		p := withBackend(t, backend, "")
		p.write("../.state/demo/nodes.tfstate", plainState)
		p.write("../.state/demo/lustre.tfstate", dataOnlyState)
		p.expect(p.Deploy(t.Context(), ""), "`retire: [nodes]`")
		p.write("../.state/demo/nodes.tfstate", `{"resources":[]}`)
		p.expect(p.Deploy(t.Context(), ""), "", "deploy cluster")
	}
}

func TestAVersionJumpIsRefused(t *testing.T) {
	p := withBackend(t, localBackend, `,"resource":{"aws_eks_cluster":{"c":{"version":"1.36"}}}`)
	p.write("../.state/demo/cluster.tfstate", strings.Replace(plainState, `"deletion`, `"version":"1.34","deletion`, 1))
	p.expect(p.Deploy(t.Context(), ""), `set cluster.version to "1.35"`)
	p.write("../.state/demo/cluster.tfstate", strings.Replace(plainState, `"deletion`, `"version":"1.35","deletion`, 1))
	p.expect(p.Deploy(t.Context(), ""), "", "deploy cluster")
}

func TestRetiringDataNeedsProtectionOff(t *testing.T) {
	p := withBackend(t, localBackend, "")
	p.write("../.state/demo/cluster.tfstate", plainState)
	p.expect(p.Deploy(t.Context(), ""), "would delete the cluster aws_eks_cluster.c")
	p.Platform.Protect = new(false)
	p.expect(p.Deploy(t.Context(), ""), "", "deploy cluster")

	p.Platform.Protect = nil
	p.write("stacks/cluster/cdk.tf.json", "{"+localBackend+`,"moved":[{"from":"aws_eks_cluster.c","to":"aws_eks_cluster.d"}]}`)
	p.expect(p.Deploy(t.Context(), ""), "", "deploy cluster")
}

func TestARenamedPlatformIsRefusedButAnotherIsNot(t *testing.T) {
	for _, backend := range []string{localBackend, s3Backend} {
		p := withBackend(t, backend, "")
		p.expect(p.Deploy(t.Context(), ""), "", "deploy cluster")
		p.write("../.state/demo/cluster.tfstate", plainState)
		old := p.OutDir
		p.OutDir = filepath.Join(filepath.Dir(old), "cdktf.out.other.us-west-2")
		p.Stacks[0].Dir = filepath.Join(p.OutDir, "stacks", "cluster")
		p.write("stacks/cluster/cdk.tf.json", "{"+strings.Replace(backend, "demo", "other", 1)+"}")
		p.expect(p.CheckForgotten(t.Context()), "was deployed as demo in us-west-2")

		p.ConfigFile = "other.yaml"
		p.expect(p.CheckForgotten(t.Context()), "")
		p.ConfigFile = "drydock.yaml"
		if err := os.Remove(filepath.Join(old, "deployed-from")); err != nil {
			t.Fatal(err)
		}
		p.expect(p.CheckForgotten(t.Context()), "")
	}
}

func TestRemovingPartOfAStackGoesByItsSection(t *testing.T) {
	for protect, refusal := range map[string]string{"true": "would delete the key aws_kms_key.k", "false": ""} {
		p := withBackend(t, localBackend, `,"resource":{"aws_eks_cluster":{"c":{"lifecycle":{"prevent_destroy":`+protect+`}}}}`)
		p.Platform.Protect = new(protect != "true")
		p.write("../.state/demo/cluster.tfstate", `{"resources":[{"mode":"managed","type":"aws_kms_key","name":"k","instances":[{}]}]}`)
		p.expect(p.Check(t.Context()), refusal)
	}
}
