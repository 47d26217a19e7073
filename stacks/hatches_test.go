package stacks_test

import (
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/synth/app"
	"github.com/drydock/drydock/test/synth"
)

const twoGroups = `name: demo
region: us-west-2
network: {zones: [us-west-2a, us-west-2b]}
cluster: {version: "1.35"}
nodeGroups: {general: {instanceTypes: [m7i.large], min: 1}, rocket: {instanceTypes: [m7i.large], min: 1, os: bottlerocket}}
`

var ownFiles = synth.Files{
	"db/main.tf": `
variable "subnet_ids" { type = list(string) }
variable "size" { default = 1 }
output "host" { value = "db" }
output "arn" { value = "arn:aws:s3:::db" }
output "password" {
  value     = "p"
  sensitive = true
}`,
	"kube/main.tf":      `resource "kubernetes_config_map_v1" "a" {}`,
	"root/main.tf":      `provider "aws" {}`,
	"broken/main.tf":    "\nresource {",
	"values.yaml":       "\ufeffimage: {tag: '1', pull: always}\r\nenabled: yes\r\n",
	"more.yaml":         "image: {tag: '2'}\nx-kept: 1\n",
	"twice.yaml":        "a: 1\na: 2\n",
	"objects/map.yaml":  "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {note: '${a} {{ b }}'}\n---\n",
	"objects/.skip.yml": "{",
	"kinds/all.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: own}\n---\n" +
		"apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\n",
	"nameless.yaml": "# one\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: {generateName: a}\n",
	"template.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Name }}\n",
	"astray.yaml":   "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: nowhere}\n",
}

const db = "db: {source: ./db, inputsFrom: {subnet_ids: values(network.private_subnet_ids)}}"

func TestOverridesAreMergePatches(t *testing.T) {
	nodes := synth.Platform(t, twoGroups+`overrides:
  a:
    path: nodes/managed/general
    type: aws_launch_template
    patch:
      description: "${not} %{a} template"
      kernel_id: 007
      metadata_options: {instance_metadata_tags: enabled, http_endpoint: null}
      block_device_mappings: {ebs: {throughput: 500}}
      tag_specifications: [{resource_type: instance, tags: {a.b/c: no}}]
      tags: {keep.me: "1", drop.me: "2"}
  b: {path: nodes/managed/general/, type: aws_launch_template, patch: {tags: {drop.me: null}, metadata_options: {http_tokens: optional}}}
  c: {path: nodes, type: aws_iam_role, patch: {max_session_duration: 7200}}
  d: {path: nodes/managed/rocket, type: aws_eks_node_group, patch: {update_config: null}}
`).Stack("nodes")
	nodes.Expect("aws_launch_template.managed_general*", map[string]string{
		"description": "${not} %{a} template", "kernel_id": "007", "tags": `{"keep.me":"1"}`,
		"metadata_options":                       `{"http_put_response_hop_limit":1,"http_tokens":"optional","instance_metadata_tags":"enabled"}`,
		"tag_specifications":                     `[{"resource_type":"instance","tags":{"a.b/c":"no"}}]`,
		"block_device_mappings.0.ebs.throughput": "500", "block_device_mappings.0.ebs.encrypted": "true",
	})
	requireContains(t, nodes.One("aws_launch_template.managed_general*").JSON(), `${\"$\"}{not}`)
	nodes.Expect("aws_launch_template.managed_rocket*", map[string]string{"description": "null"})
	nodes.Expect("aws_eks_node_group.managed_rocket*", map[string]string{"update_config": "null"})
	for _, group := range []string{"general", "rocket"} {
		nodes.Expect("aws_iam_role.managed_"+group+"*", map[string]string{"max_session_duration": "7200"})
	}
}

func TestModulesAreOrderedByWhatTheyRead(t *testing.T) {
	output := ownFiles.Platform(t, twoGroups+`tags: {team: a}
modules:
  `+db+`
  agents: {source: ./kube, tags: {own: "yes"}}
  queue: {source: terraform-aws-modules/sqs/aws, version: 5.0.0, inputs: {name: "${a}"}, inputsFrom: {"tags.host": db.host, "ids[0]": db.password}}
identities:
  reader: {allow: [{actions: [s3:GetObject], resourcesFrom: [db.arn/*, queue.queue_arn]}]}
`)
	want := "network cluster<network nodes<cluster,network db<network queue<db addons<nodes,db,queue,cluster agents<cluster,nodes,addons"
	if got := order(output); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	own := output.Stack("db")
	requireContains(t, own.JSON(), `"source":"../../../db"`, "demo/us-west-2/db.tfstate", `"password":{"sensitive":true,"value":"${module.db.password}"}`,
		"${values(data.terraform_remote_state.network-state.outputs.private_subnet_ids)}", `"prevent_destroy":true`)
	requireContains(t, output.Stack("agents").At("provider").JSON(), `"kubernetes"`, `"helm"`, `{"own":"yes","team":"a"}`)
	requireContains(t, output.Stack("queue").JSON(), `"version":"5.0.0"`, `"ids":["${local.from-db-`, `"name":"${\"$\"}{a}"`,
		"${sensitive(data.terraform_remote_state.db-state.outputs.password)}", `"outputs":{"description"`)
	requireContains(t, output.Stack("addons").JSON(), "data.terraform_remote_state.queue-state.outputs.outputs.queue_arn", `}/*\"`)
}

func TestARetiredModuleIsEmptiedLast(t *testing.T) {
	output := synth.Platform(t, twoGroups+"retire: [lustre, reports]")
	if got := order(output); !strings.HasSuffix(got, "reports<network,cluster,nodes,addons lustre<network,cluster,nodes,addons,reports") {
		t.Error(got)
	}
	requireContains(t, output.Stack("reports").JSON(), `\"protect\":true`, `\"modules\":true`, `"kubernetes"`)
}

func TestManifestsFollowWhatDefinesTheirKinds(t *testing.T) {
	addons := ownFiles.Platform(t, twoGroups+`modules: {`+db+`}
charts:
  operator: {chart: oci://registry.example/operator, version: 1.0.0, namespace: own}
  app: {chart: ./charts/hello, after: [settings]}
manifests:
  kinds: {path: kinds}
  settings: {path: objects, namespace: own, valuesFrom: {ConfigMap/settings: {data.host: db.host}}}
`).Stack("addons")
	addons.RequireOrder("helm_release.manifests_kinds_definitions*", "helm_release.*_release_*")
	addons.RequireOrder("helm_release.charts_operator*", "helm_release.manifests_settings*")
	addons.RequireOrder("helm_release.manifests_settings*", "helm_release.charts_app*")
	addons.Expect("helm_release.manifests_kinds*", map[string]string{"name": "kinds-definitions", "namespace": "kube-system"})
	requireContains(t, addons.One("helm_release.manifests_settings*").At("values", "0").Text(), `note: "${a} {{ b }}"`, "host: ${jsonencode(local.from-db-")
}

func TestAChartReadsFilesSecretsAndOutputs(t *testing.T) {
	addons := ownFiles.Platform(t, twoGroups+`modules: {`+db+`}
registries:
  ecr: {url: "oci://123456789012.dkr.ecr.eu-west-1.amazonaws.com/charts"}
  museum: {url: "https://charts.example/private", username: bot, password: {parameter: /ci/token}}
charts:
  open: {chart: open, repository: "https://charts.example/private-not", version: 1.0.0}
  app:
    chart: app
    repository: https://charts.example/private
    version: 1.0.0
    valuesFiles: [values.yaml, more.yaml]
    values: {image: {pull: never}, env: [{name: HOST}]}
    valuesFrom: {"env[0].value": db.host}
    secretValues: {auth.password: {secret: prod/db, key: password}, 'a\.b': {secretFrom: db.arn}}
`).Stack("addons")
	requireContains(t, addons.One("helm_release.charts_app*").At("values", "0").Text(), "enabled: true", `pull: "never"`, `tag: "2"`, "x-kept: 1",
		"- name: \"HOST\"\n    value: ${jsonencode(local.from-db-", "password: ${jsonencode(local.charts_app_secret-", "a.b: ${jsonencode(", `#${sensitive("")}`)
	requireContains(t, addons.At("locals").JSON(), `.secret_string)[\"password\"]`)
	requireCount(t, addons, "data.aws_secretsmanager_secret_version.*", 2)
	addons.Expect("helm_release.charts_app*", map[string]string{"repository_username": "bot"})
	addons.Expect("helm_release.charts_open*", map[string]string{"repository_username": "null"})
	addons.Expect("data.aws_ecr_authorization_token.*", map[string]string{"region": "eu-west-1"})
	requireContains(t, addons.At("provider", "helm", "0", "registries").JSON(), `"url":"oci://123456789012.dkr.ecr.eu-west-1.amazonaws.com"`, ".password}")
}

func TestMistakesInTheHatchesAreNamed(t *testing.T) {
	override := func(options string) string { return "overrides: {a: {" + options + "}}" }
	patch := func(patch string) string { return override("path: nodes, type: aws_launch_template, patch: " + patch) }
	chart := func(options string) string { return "charts: {a: {chart: ./charts/hello, " + options + "}}" }
	reads := func(reference string) string {
		return "modules: {db: {source: ./db, inputsFrom: {subnet_ids: '" + reference + "'}}}"
	}
	for more, want := range map[string]string{
		override("path: nodes/managed/genral, type: aws_iam_role, patch: {path: /}"): `:6:23: overrides.a.path: "nodes/managed/genral" matches no resource; did you mean "nodes/managed/general"?`,
		override("path: general, type: aws_iam_role, patch: {path: /}"):              `did you mean "nodes/managed/general"?`,
		override("path: nodes, type: aws_lauch_template, patch: {a: b}"):             `is the type of no resource at nodes; did you mean "aws_launch_template"?`,
		override("path: nodes, type: terraform_data, patch: {input: b}"):             "Drydock's own guards",
		patch("{enclave_option: {enabled: true}}"):                                   `is not an argument of aws_launch_template; did you mean "enclave_options"?`,
		patch("{enclave_options: {enable: true}}"):                                   `is not an argument of enclave_options; did you mean "enabled"?`,
		patch("{http_tokens: optional}"):                                             "move it under metadata_options",
		patch("{enclave_options: {enabled: yes}}"):                                   `"yes" is not true or false`,
		patch("{arn: a}"): "an attribute that the provider computes",
		patch("{lifecycle: {prevent_destroy: false}}"):         "is Terraform's own",
		patch("{tag_specifications: {resource_type: volume}}"): "is a list of 3 blocks in nodes/managed/general",

		reads("network.vpcid"):                            `:6:55: modules.db.inputsFrom.subnet_ids: "vpcid" is not an output of the stack network; did you mean "vpc_id"?`,
		reads(`network.private_subnet_ids["us-west-2c"]`): `"us-west-2c" is not a key of network.private_subnet_ids`,
		reads("netwrok.vpc_id"):                           `is not a stack of this platform; did you mean "network"?`,
		reads(`file("/etc/passwd")`):                      "is not an output of a stack",
		reads("db.host"):                                  "makes a cycle of stacks: db -> db",
		reads("addons.identity_role_arns") + "\n" + chart("valuesFrom: {a: db.host}"): "addons -> db -> addons; remove charts.a.valuesFrom.a or modules.db.inputsFrom.subnet_ids",
		"modules: {" + db + "}\n" + chart("valuesFrom: {a: db.hots}"):                 `is not an output of the module db; did you mean "host"?`,
		"modules: {db: {source: ./db}}":                                               "modules.db.inputs.subnet_ids: is missing",
		"modules: {db: {source: ./db, inputs: {subnet_ids: [], sise: 2}}}":            `did you mean "size"?`,
		"modules: {nodes: {source: ./kube}}":                                          "one of Drydock's own stacks",
		"modules: {a: {source: ./root}}":                                              "configures the provider aws",
		"modules: {a: {source: ./broken}}":                                            "broken/main.tf:2:1",
		"modules: {a: {source: ./absent}}":                                            `"./absent" is not a folder with .tf files`,
		"modules: {a: {source: terraform/db}}":                                        "is not the address of a module",
		"modules: {a: {source: terraform-aws-modules/sqs/aws}}":                       "is not an exact version",
		"modules: {a: {source: ./kube, kubernetes: false}}":                           "whatever cluster the environment names",

		"manifests: {a: {path: nameless.yaml}}":                                        "nameless.yaml:3:1: manifests.a.path: has an object with no metadata.name",
		"manifests: {a: {path: template.yaml}}":                                        "this file is no template",
		"manifests: {a: {path: astray.yaml}}":                                          `astray.yaml:1:1: "nowhere" is not a namespace of this platform`,
		"manifests: {a: {path: db}}":                                                   `"db" holds no object`,
		"manifests: {a: {path: objects, valuesFrom: {settings: {a: network.vpc_id}}}}": "use one of ConfigMap/settings",
		"manifests: {a: {path: kinds}}\nnamespaces: {own: {}}":                         "is under namespaces too",
		"manifests: {b: {path: objects, after: a}}\n" + chart("after: b"):              `"a -> b -> a" is a cycle`,

		chart("valuesFiles: absent.yaml"):                         `"absent.yaml" does not exist`,
		chart("valuesFiles: twice.yaml"):                          `mapping key "a" already defined at line 1`,
		chart("secretValues: {a: {key: b}}"):                      "give either secret or parameter",
		chart("values: {a: 1}, secretValues: {a.b: {secret: c}}"): "takes b of something that is not a map",
		"registries: {a: {url: 'oci://registry.example'}}":        "registries.a.password: is missing",
	} {
		file := ownFiles.Project(t, twoGroups+more)
		platform, err := app.Load(file, io.Discard)
		if err == nil {
			_, err = app.Synth(platform, app.Places{Warnings: io.Discard})
		}
		if err = errors.Join(err, errors.New("")); !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), filepath.Dir(file)) {
			t.Errorf("%s\ngot  %vwant %s", more, err, want)
		}
	}
}
