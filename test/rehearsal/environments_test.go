//go:build rehearsal

package rehearsal_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/drydock/drydock/test/synth"
)

func TestRehearseDev(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/10-environments/dev.yaml", []string{"TERRAFORM_BINARY_NAME=tofu"}).passesUnprotected("group scratch")
}

func TestRehearseProd(t *testing.T) {
	t.Parallel()
	rehearse(t, "examples/10-environments/prod.yaml", nil).passes("manifests quotas", "plan reports", "destroy reports", "module.reports.aws_cloudwatch_log_group.reports")
}

func TestARehearsalRunsNoProgramOfAModuleUnasked(t *testing.T) {
	t.Parallel()
	file := synth.Files{
		"own/main.tf":   `module "inner" { source = "../inner" }`,
		"inner/main.tf": "resource \"random_id\" \"a\" {\n  byte_length = 4\n  provisioner \"local-exec\" { command = \"true\" }\n}",
	}.Project(t, "name: own\nregion: us-west-2\nnetwork: {zones: [us-west-2a, us-west-2b], nat: none}\nmodules: {own: {source: ./own}}")
	refused := rehearse(t, file, nil)
	if status := refused.wait(); status != 1 {
		t.Errorf("the status is %d", status)
	}
	contains(t, refused.output, "inner/main.tf:3", "local-exec", "--allow-exec")
	rehearse(t, file, nil, "--allow-exec").passes("destroy own")
}

const hatches = `modules:
  store: {source: ./store, inputs: {name: first}, inputsFrom: {subnet_ids: values(network.private_subnet_ids)}}
manifests:
  widgets: {path: widgets, namespace: widgets, valuesFrom: {Widget/one: {spec.size: store.size}}}
charts:
  echo: {chart: ./echo, valuesFrom: {table: store.table}, secretValues: {password: {secret: team/db, key: password}}}
`

var hatchFiles = synth.Files{
	"store/main.tf": `
variable "name" {}
variable "subnet_ids" { type = list(string) }
resource "aws_cloudwatch_log_group" "main" { name = var.name }
output "table" { value = "${aws_cloudwatch_log_group.main.name}: \"quoted\"" }
output "size" { value = length(var.subnet_ids) }
`,
	"widgets/all.yaml": `{apiVersion: example.com/v1, kind: Widget, metadata: {name: one}, spec: {note: "{{ a }} ${b} <no value>"}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: widgets}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`,
	"widgets/more.yaml":        "{apiVersion: v1, kind: ConfigMap, metadata: {name: more}}",
	"echo/Chart.yaml":          "{apiVersion: v2, name: echo, version: 1.0.0}",
	"echo/templates/echo.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: echo}, data: {{ toJson .Values }} }",
}

// One platform serves every step, and each leaves it as the next one needs it.
func TestModulesManifestsAndSecretsThroughTheirLife(t *testing.T) {
	t.Parallel()
	p := newProject(t, "terraform", smallCluster+hatches)
	hatchFiles.Write(t, p.dir)
	p.Schema.Use([]byte(`"aws_secretsmanager_secret_version"`))
	answered(p.AWS.Secrets.CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: new("team/db"), SecretString: new(`{"password": "hunter2 \"${x}\"\n"}`)}))
	printed := succeeds(t, p.drydock("deploy"))
	contains(t, p.kubectl("get", "widget", "one", "-n", "widgets", "-o", "jsonpath={.spec}"), `{"note":"{{ a }} ${b} \u003cno value\u003e","size":2}`)
	contains(t, p.kubectl("get", "configmap", "echo", "-o", "jsonpath={.data}"), `{"password":"hunter2 \"${x}\"\n","table":"first: \"quoted\""}`)

	t.Log("a new secret upgrades the release, and neither is shown")
	answered(p.AWS.Secrets.PutSecretValue(t.Context(), &secretsmanager.PutSecretValueInput{SecretId: new("team/db"), SecretString: new(`{"password": "hunter3"}`)}))
	p.write("widgets/more.yaml", "")
	printed += succeeds(t, p.plan("--json")) + succeeds(t, p.cdktf("deploy", "addons"))
	contains(t, p.kubectl("get", "configmap", "echo", "-o", "jsonpath={.data}"), "hunter3")
	if listed := p.kubectl("get", "configmaps", "-n", "widgets"); strings.Contains(listed, "more") {
		t.Errorf("an object outlives its file:\n%s", listed)
	}
	if strings.Contains(printed, "hunter") || p.run("grep", "-rq", "--include=*.json", "--include=*.log", "hunter", ".").Run() == nil {
		t.Errorf("the secret was printed or written:\n%s", printed)
	}

	t.Log("data in a module is protected")
	p.try("name: first", "name: second")
	p.refuses(t, []*exec.Cmd{p.plan(), p.drydock("deploy"), p.cdktf("deploy", "store")}, "modules.store", "would replace the logs")

	t.Log("a removed entry leaves nothing behind")
	p.refuses(t, []*exec.Cmd{p.try(hatches, "").drydock("deploy")}, "retire: [store]")
	succeeds(t, p.edit(p.from("manifests:"), "").drydock("deploy", "addons"))
	if listed := p.kubectl("get", "crds,namespaces"); strings.Contains(listed, "widgets.example.com") {
		t.Errorf("a definition outlives its entry:\n%s", listed)
	}
	p.refuses(t, []*exec.Cmd{p.edit(p.from("modules:"), "").drydock("destroy", "store")}, "modules.store", "protect: false")
	contains(t, succeeds(t, p.edit("name: team", "name: team\ngiveUp: [modules.store]").drydock("destroy", "store")), "These stacks are empty: store.")
}
