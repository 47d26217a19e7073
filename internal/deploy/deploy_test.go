package deploy_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/app"
	"github.com/drydock/drydock/internal/deploy"
)

const (
	plainState     = `{"resources":[{"mode":"managed","type":"aws_eks_cluster","name":"c","instances":[{"attributes":{"deletion_protection":false}}]}]}`
	protectedState = `{"resources":[{"mode":"managed","type":"aws_eks_cluster","name":"c","instances":[{"attributes":{"deletion_protection":true}}]}]}`
	dataOnlyState  = `{"outputs":{},"resources":[{"mode":"data","type":"aws_region","name":"r","instances":[{}]}]}`
	protectedJSON  = `{"resource":{"aws_eks_cluster":{"c":{"lifecycle":{"prevent_destroy":true}}}}}`

	// engine serves the file "state" of a stack's folder, once that is initialised.
	engine = `#!/bin/sh
case $1 in
init) if [ -e denied ]; then echo AccessDenied >&2; exit 1; fi; touch initialised ;;
state) [ -e initialised ] || exit 1; [ ! -e state ] || cat state ;;
esac
`
)

// platform is network - cluster - nodes, with a cdktf that only changes state.
type platform struct {
	*testing.T
	deploy.Driver
	steps   []string
	dismiss string
}

func newPlatform(t *testing.T, deployed ...string) *platform {
	p := &platform{T: t}
	p.Platform = &config.Platform{Protect: new(false)}
	p.OutDir, p.AutoApprove = t.TempDir(), true
	p.Engine, p.Driver.Run = filepath.Join(p.OutDir, "engine"), p.cdktf
	p.write("engine", engine)
	p.write("manifest.json", `{"stacks":{"network":{},"cluster":{},"nodes":{}}}`)
	var previous []string
	for _, name := range []string{"network", "cluster", "nodes"} {
		p.Stacks = append(p.Stacks, app.Stack{Name: name, DependsOn: previous, Dir: filepath.Join(p.OutDir, name)})
		p.write(name+"/cdk.tf.json", "{}")
		previous = []string{name}
	}
	for _, name := range deployed {
		p.write(name+"/state", plainState)
	}
	return p
}

func (p *platform) write(name, text string) {
	file := filepath.Join(p.OutDir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o755)); err != nil {
		p.Fatal(err)
	}
}

func (p *platform) cdktf(_ context.Context, step deploy.Step, cmd *exec.Cmd) error {
	if slices.Contains(cmd.Args, "--auto-approve") != p.AutoApprove {
		p.Errorf("with AutoApprove %v the arguments are %v", p.AutoApprove, cmd.Args)
	}
	p.steps = append(p.steps, step.Verb+" "+step.Stack)
	switch {
	case step.Stack == p.dismiss:
	case step.Verb == "deploy":
		p.write(step.Stack+"/state", plainState)
		if slices.Contains(cmd.Args, "--outputs-file") {
			p.write("outputs.json", `{"`+step.Stack+`":{}}`)
		}
	default:
		p.write(step.Stack+"/state", `{"resources":[]}`)
	}
	return nil
}

func (p *platform) destroy(name string) error {
	_, err := p.Destroy(p.Context(), name)
	return err
}

// expect checks the steps that ran, and that the error holds the text, or is nil if that is empty.
func (p *platform) expect(err error, text string, steps ...string) {
	p.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		p.Errorf("the error is %v; want %q", err, text)
	}
	if !slices.Equal(p.steps, steps) {
		p.Errorf("the steps are %v, not %v", p.steps, steps)
	}
	p.steps = nil
}

func TestOrder(t *testing.T) {
	p := newPlatform(t)
	p.expect(p.Deploy(t.Context(), ""), "", "deploy network", "deploy cluster", "deploy nodes")
	p.expect(p.Deploy(t.Context(), "cluster"), "", "deploy cluster")
	p.expect(p.destroy(""), "", "destroy nodes", "destroy cluster", "destroy network")
}

func TestUnknownStack(t *testing.T) {
	p := newPlatform(t)
	p.expect(p.Deploy(t.Context(), "node"), "choose from network, cluster, nodes")
	p.expect(p.destroy("node"), "choose from network, cluster, nodes")
}

func TestDeployNeedsItsUpstream(t *testing.T) {
	p := newPlatform(t)
	p.write("cluster/state", dataOnlyState)
	p.expect(p.Deploy(t.Context(), "nodes"), "not deployed: network, cluster;")
}

func TestDestroyWaitsForDependants(t *testing.T) {
	p := newPlatform(t, "network", "nodes")
	p.expect(p.destroy("network"), "still hold resources: nodes;")
	p.expect(p.destroy("nodes"), "", "destroy nodes")
	p.expect(p.destroy("network"), "", "destroy network")
}

func TestDestroySkipsWhatIsNotDeployed(t *testing.T) {
	p := newPlatform(t, "network")
	p.write("cluster/cdk.tf.json", protectedJSON) // protects nothing that exists
	p.expect(p.destroy(""), "", "destroy network")
}

func TestProtectionIsLiftedOnlyByADeploy(t *testing.T) {
	p := newPlatform(t, "network", "cluster", "nodes")
	p.write("cluster/cdk.tf.json", protectedJSON)
	p.expect(p.destroy(""), "cluster: aws_eks_cluster.c\nTo destroy them, set `protect: false`")

	p.write("cluster/cdk.tf.json", "{}")
	p.write("cluster/state", protectedState)
	p.expect(p.destroy(""), "is not deployed yet")
	p.expect(p.destroy("nodes"), "", "destroy nodes")

	p.expect(p.Deploy(t.Context(), "cluster"), "", "deploy cluster")
	p.expect(p.destroy(""), "", "destroy cluster", "destroy network")
}

func TestUnreadableStateIsNotTakenForEmpty(t *testing.T) {
	p := newPlatform(t, "network", "cluster", "nodes")
	p.write("cluster/denied", "")
	p.expect(p.destroy(""), "AccessDenied")
}

func TestADismissedPlanStopsTheRest(t *testing.T) {
	p := newPlatform(t, "network", "cluster", "nodes")
	p.write("cluster/cdk.tf.json", `{"output":{"endpoint":{}}}`)
	p.AutoApprove = false
	p.expect(p.Deploy(t.Context(), ""), "", "deploy network", "deploy cluster", "deploy nodes")
	p.dismiss = "cluster"
	p.expect(p.Deploy(t.Context(), ""), "cluster was not approved", "deploy network", "deploy cluster")
	p.expect(p.destroy(""), "cluster still holds resources", "destroy nodes", "destroy cluster")
}

func TestRedeployNamesWhyKubernetesCannotBeReached(t *testing.T) {
	p := newPlatform(t, "network", "nodes")
	p.write("cluster/state", `{"outputs":{"endpoint":{"value":"https://127.0.0.1:1"},"certificate_authority":{"value":"Q0E="}}}`)
	p.write("bin/aws", "#!/bin/sh\necho \"no session for $*\" >&2\nexit 1\n")
	p.write("bin/curl", "#!/bin/sh\nexit 1\n")
	p.Env = []string{"PATH=" + filepath.Join(p.OutDir, "bin") + ":" + os.Getenv("PATH")}
	p.Platform = &config.Platform{Name: "demo", Region: "us-west-2", Cluster: &constructs.EksClusterOptions{}}
	p.Stacks[2].Kubernetes = true
	p.expect(p.Deploy(t.Context(), "nodes"), "no session for eks get-token --cluster-name demo")
}

func TestBucketThatKeepsItsContentCountsAsProtected(t *testing.T) {
	p := newPlatform(t, "cluster")
	p.write("network/cdk.tf.json", `{"resource":{"aws_s3_bucket":{"b":{"force_destroy":true}}}}`)
	p.write("network/state", `{"resources":[{"mode":"managed","type":"aws_s3_bucket","name":"b","instances":[{"attributes":{"force_destroy":false}}]}]}`)
	p.expect(p.destroy(""), "aws_s3_bucket.b (`protect: false` is not deployed yet)")
}
