//go:build rehearsal

package rehearsal_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

// It runs in a landing zone, whose account denies any role that lacks the boundary.
func TestRehearseEverything(t *testing.T) {
	file := synth.Project(t, synth.ExampleText(t, "09-everything")+`
iam: {permissionsBoundary: workloads, path: /platform/, namePrefix: plat-}
kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/11111111-2222-3333-4444-555555555555
ignoreTags: {prefixes: [org/]}
nodeProxy: {url: "http://proxy.corp.example:3128"}
caBundle: `+synth.Root("test", "synth", "testdata", "ca.pem"))
	rehearseUnderPolicy(t, file, nil, "--require-boundary", "workloads").passes("your permissions boundary workloads", "the deployer's policies",
		"claim apps/datasets Bound", "group batch", "identity reporter", "destroy nomad", "release hello, rendered from its local chart",
		"Accepted without being judged", "webhook: what istiod.istio-system.svc:443/inject would deny or change")
}

func TestRehearseDefault(t *testing.T) {
	t.Parallel()
	rehearse(t, "drydock.yaml", nil).passes("destroy addons", "release hello, rendered from its local chart")
}

func TestRehearseSelfManaged(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "examples/02-self-managed.yaml", nil).passes("group workers", "your key pair ops")
}

func TestRehearsePrivateWithOpenTofu(t *testing.T) {
	t.Parallel()
	rehearseUnderPolicy(t, "examples/06-private.yaml", []string{"TERRAFORM_BINARY_NAME=tofu"}).passes("with tofu", "group gpu", "the S3 backend")
}

func TestRehearseIstio(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/03-istio.yaml", nil).passes("autoscaler, load balancer controller, Istio", "release telemetry, rendered", "release istiod: not rendered")
}

func TestRehearseHyperPod(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/04-hyperpod.yaml", nil).passes("claim default/fsx-claim Bound", "aws_fsx_lustre_file_system.", "release hyperpod-dependencies: not rendered")
}

func TestRehearseLustreOnOrdinaryNodes(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/07-lustre.yaml", nil).passes("claim research/lustre Bound", "identity reporter", "chart hello")
}

// Everything that the user's shell could point at leads to a server that must not be called.
func TestRehearseWhatIsGiven(t *testing.T) {
	t.Parallel()
	theirs := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("the user's environment was followed: %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusForbidden)
	}))
	defer theirs.Close()
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "config"), []byte("[profile platform]\nendpoint_url = "+theirs.URL+"\n"), 0o600))
	env := []string{
		"AWS_CONFIG_FILE=" + filepath.Join(home, "config"),
		"AWS_PROFILE=nobody",
		"AWS_ENDPOINT_URL_EKS=" + theirs.URL,
		"KUBE_HOST=" + theirs.URL,
		"HELM_DRIVER=memory",
		"TF_CLI_ARGS_apply=-no-such-flag",
	}
	rehearse(t, "test/rehearsal/testdata/given.yaml", env, "--charts", "test/rehearsal/testdata/charts").passes(
		"your role deployer", "your VPC vpc-0123456789abcdef0", "cluster.proxyUrl", "your namespace theirs",
		"release copied, rendered from test/rehearsal/testdata/charts/copied", "release absent: not rendered",
	)
}
