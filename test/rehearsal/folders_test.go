//go:build rehearsal

package rehearsal_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/drydock/drydock/internal/rehearsal"
	"github.com/drydock/drydock/test/filetree"
)

// ownFiles lie around the code, as on the laptop of someone who deploys it. To read one would fail a rehearsal, spring the trap or leave a file.
var ownFiles = filetree.Files{
	"home/.aws/config": "[default]\ncredential_process = touch @ROOT@/signed-in\n[profile prod]\ncredential_process = touch @ROOT@/signed-in\n",
	"home/.kube/config": "current-context: prod\ncontexts: [{name: prod, context: {cluster: prod}}]\n" +
		"clusters: [{name: prod, cluster: {server: 'https://@TRAP@'}}]\n",
	"cluster/live.json": "not a state", "cluster/terraform.tfstate": "not a state", "network/.terraform/terraform.tfstate": "not a backend",
}

// rehearseOwn rehearses some files, and fails the test if that changes one, adds one or calls the trap.
func rehearseOwn(t *testing.T, engine string, code filetree.Files, args ...string) (report rehearsal.Report, status int, printed string) {
	t.Helper()
	trap, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer trap.Close()
	var calls atomic.Int32
	go func() {
		for conn, err := trap.Accept(); err == nil; conn, err = trap.Accept() {
			calls.Add(1)
			conn.Close()
		}
	}()
	files := maps.Clone(ownFiles)
	maps.Copy(files, code)
	for name, text := range files {
		files[name] = strings.ReplaceAll(text, "@TRAP@", trap.Addr().String())
	}
	dir := filetree.Write(t, files)
	before := filetree.Read(t, dir)

	var stdout, stderr bytes.Buffer
	cmd := exec.Command(binary, append([]string{"rehearse", "--json"}, args...)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	cmd.Env = append(os.Environ(), "TMPDIR="+shortTempDir(t), "TERRAFORM_BINARY_NAME="+engine,
		"AWS_PROFILE=prod", "AWS_CONFIG_FILE="+dir+"/home/.aws/config", "AWS_ENDPOINT_URL=http://"+trap.Addr().String(),
		"KUBECONFIG="+dir+"/home/.kube/config", "KUBE_CONFIG_PATH="+dir+"/home/.kube/config",
		"TF_DATA_DIR="+dir+"/data", "TF_WORKSPACE=prod", "TF_VAR_internet=neither", "TF_CLI_ARGS_apply=-state="+dir+"/cluster/live.json")
	_ = cmd.Run() // the status says it all
	t.Log(stderr.String())
	must(t, json.Unmarshal(stdout.Bytes(), &report))
	if diff := cmp.Diff(before, filetree.Read(t, dir)); diff != "" || calls.Load() > 0 {
		t.Errorf("the trap was called %d times, and the user's files differ by:\n%s", calls.Load(), diff)
	}
	return report, cmd.ProcessState.ExitCode(), stderr.String()
}

func production(t *testing.T) filetree.Files { return filetree.Read(t, "testdata/production") }

func TestRehearsingProductionCodeTouchesNothingOfIt(t *testing.T) {
	report, status, printed := rehearseOwn(t, "terraform", production(t), "network", "cluster", "--var", "name=shop")
	if status != 0 || !report.Passed {
		t.Fatalf("the exit status is %d", status)
	}
	want := &rehearsal.Resources{Judged: 15, Accepted: 3, AcceptedTypes: map[string]int{"helm_release": 1, "local_file": 2}}
	if diff := cmp.Diff(want, report.Resources); diff != "" {
		t.Error(diff)
	}
	contains(t, printed, "no changes", "nothing is left", "you, by arn:aws:iam::111122223333:role/deploy", "network/main.tf:6: the backend block, by a new local state")
}

func TestAMistakeInOwnCodeIsPlaced(t *testing.T) {
	t.Parallel()
	report, status, printed := rehearseOwn(t, "tofu", production(t), "network", "cluster", "--var", "name=shop", "--var", "internet=false")
	if status != 1 || len(report.Problems) != 1 || report.Problems[0].Gap {
		t.Fatalf("the exit status is %d, and the problems are %v", status, report.Problems)
	}
	contains(t, printed, "modules/cluster/main.tf:42: module.cluster.aws_eks_node_group.this\n  called from cluster/main.tf:26\n",
		"no route to 0.0.0.0/0", "remedy: route the subnets to a NAT gateway")
}

func TestAWorkloadThatWouldWaitForeverIsPlaced(t *testing.T) {
	t.Parallel()
	code := production(t)
	code["cluster/pod.tf"] = `resource "kubernetes_pod_v1" "gpu" {
  metadata { name = "gpu" }
  spec {
    node_selector = { gpu = "true" }
    container {
      name  = "a"
      image = "a"
    }
  }
  depends_on = [helm_release.shop]
}`
	report, status, printed := rehearseOwn(t, "terraform", code, "network", "cluster", "--var", "name=shop")
	if status != 1 || len(report.Problems) != 1 {
		t.Errorf("the exit status is %d, and the problems are %v", status, report.Problems)
	}
	contains(t, printed, "cluster/pod.tf:1: kubernetes_pod_v1.gpu", "the pod default/gpu has nowhere to run", "remedy: add nodes")
}

func TestWhatTheRehearsalLacksHasAStatusOfItsOwn(t *testing.T) {
	t.Parallel()
	for name, code := range map[string]string{
		"terraform_data.key":                        `resource "terraform_data" "key" { input = file("@ROOT@/home/.aws/config") }`,
		"data.http.tunnel":                          `data "http" "tunnel" { url = "http://${lower("@TRAP@")}/health" }`,
		"data.aws_cloudfront_realtime_log_config.x": `data "aws_cloudfront_realtime_log_config" "x" { name = "x" }`,
	} {
		report, status, _ := rehearseOwn(t, "terraform", filetree.Files{"main.tf": code}, ".")
		if status != 3 || len(report.Problems) != 1 || !report.Problems[0].Gap || report.Problems[0].Address != name {
			t.Errorf("%s: the exit status is %d, and the problems are %v", name, status, report.Problems)
		}
	}
}

func TestAComputedHostDoesNotReachATunnel(t *testing.T) {
	t.Parallel()
	const code = `
terraform {
  required_providers {
    kubernetes = { version = "%[1]s" }
    helm       = { version = "%[1]s" }
    kubectl    = { source = "alekc/kubectl" }
  }
}
resource "terraform_data" "tunnel" { input = "@TRAP@" }
provider "kubernetes" { %[3]s }
provider "kubectl" { %[3]s }
provider "helm" {
  kubernetes %[2]s { %[3]s }
}
resource "kubernetes_namespace_v1" "a" {
  metadata { name = "a" }
}
resource "kubectl_manifest" "a" { yaml_body = "{apiVersion: v1, kind: Namespace, metadata: {name: b}}" }
resource "helm_release" "a" {
  name  = "a"
  chart = "./chart"
}`
	const connection = "\n" + `host = "https://${terraform_data.tunnel.output}"` + "\ntoken = terraform_data.tunnel.id\ninsecure = true\n"
	for version, assign := range map[string]string{"~> 2.0": "", "~> 3.0": "="} {
		files := filetree.Files{"chart/Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n", "main.tf": fmt.Sprintf(code, version, assign, connection)}
		if report, status, _ := rehearseOwn(t, "terraform", files, "."); status != 3 || len(report.Problems) != 3 {
			t.Errorf("%s: the exit status is %d, and the problems are %v", version, status, report.Problems)
		}
	}
}

func TestAnotherAppsStacksAreRehearsedInOrder(t *testing.T) {
	t.Parallel()
	app := filetree.Files{
		"out/manifest.json": `{"stacks": {"a": {"workingDirectory": "stacks/a", "dependencies": ["b"]}, "b": {"workingDirectory": "stacks/b"}}}`,
		"out/stacks/b/cdk.tf.json": `{"terraform": {"backend": {"local": {"path": "@ROOT@/cluster/live.json"}}},
			"provider": {"aws": [{"region": "eu-west-1", "endpoints": [{"sqs": "http://@TRAP@"}]}]},
			"resource": {"aws_vpc": {"main": {"//": {}, "cidr_block": "10.0.0.0/16", "provisioner": [{"local-exec": {"command": "touch ran"}}]}}},
			"output": {"vpc": {"value": "${aws_vpc.main.id}"}}}`,
		"out/stacks/a/cdk.tf.json": `{"provider": {"aws": [{"region": "eu-west-1"}]}, "variable": {"vpc": {}},
			"data": {"terraform_remote_state": {"b": {"backend": "local", "config": {"path": "@ROOT@/cluster/live.json"}, "workspace": "${terraform.workspace}"}}},
			"resource": {"aws_subnet": {"one": {"vpc_id": "${data.terraform_remote_state.b.outputs.vpc}", "cidr_block": "10.0.1.0/24"},
				"two": {"vpc_id": "${var.vpc}", "cidr_block": "10.0.2.0/24", "tags": {"at": "${timestamp()}"}}},
				"aws_cloudwatch_log_group": {"kept": {"name": "${terraform.workspace}", "skip_destroy": true}}}}`,
	}
	report, status, printed := rehearseOwn(t, "terraform", app, "out")
	if status != 1 || len(report.Steps) > 0 {
		t.Errorf("the exit status is %d, after %v", status, report.Steps)
	}
	contains(t, printed, "out/stacks/b/cdk.tf.json:3", "aws_vpc.main has a local-exec provisioner", "--allow-exec")

	report, status, printed = rehearseOwn(t, "terraform", app, "out", "--allow-exec", "--workspace", "kept")
	if status != 1 || len(report.Problems) != 1 || !slices.Equal(report.Left, []string{"log group kept"}) {
		t.Errorf("the exit status is %d, the problems are %v, and %v is left", status, report.Problems, report.Left)
	}
	contains(t, printed, "out/stacks/a/cdk.tf.json:4: aws_subnet.two", "a second plan would update it")
}
