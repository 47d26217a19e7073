package foreign

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/test/filetree"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

// load needs no engine and installs nothing: the folders call no module, and have the providers that a test may get as far as.
func load(t *testing.T, files filetree.Files, request Request) (*Code, error) {
	t.Helper()
	for _, provider := range []string{"aws/6.0.0", "kubernetes/2.7.0", "external/2.0.0"} {
		files[".terraform/providers/registry.terraform.io/hashicorp/"+provider+"/"+platform+"/terraform-provider-x"] = ""
	}
	t.Chdir(filetree.Write(t, files))
	t.Setenv("DRYDOCK_TOOLS", t.TempDir())
	t.Setenv("AWS_REGION", "sa-east-1")
	box, err := tools.Ensure(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if request.Dirs == nil {
		request.Dirs = []string{"."}
	}
	return Load(t.Context(), request, Workshop{Dir: t.TempDir(), Tools: box, Engine: "terraform"})
}

const (
	localExec  = "resource \"terraform_data\" \"a\" {\n provisioner \"local-exec\" { command = \"true\" }\n}"
	remoteExec = "resource \"terraform_data\" \"a\" {\n provisioner \"remote-exec\" {}\n}"
)

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		file, code, want string
		gap              bool
	}{
		{"main.tf:1", `resource "datadog_monitor" "a" {}`, "provider hashicorp/datadog cannot be kept", true},
		{"main.tf:2", "terraform {\n required_providers { aws = { source = \"acme/aws\" } }\n}", "provider acme/aws cannot be kept", true},
		{"main.tf:2", "terraform {\n required_providers { aws = { source = \"acme.example/hashicorp/aws\" } }\n}", "provider acme.example/hashicorp/aws", true},
		{"main.tf:2", "provider \"aws\" {\n new_way_out = 1\n}", `"new_way_out" in provider aws`, true},
		{"main.tf:2", "provider \"aws\" {\n dynamic \"new_way_out\" {}\n}", `"new_way_out" in provider aws`, true},
		{"main.tf:2", "provider \"helm\" {\n kubernetes = { new_way_out = 1 }\n}", `"new_way_out" in provider helm`, true},
		{"main.tf:2", "provider \"helm\" {\n kubernetes = local.cluster\n}", `"kubernetes" is computed`, true},
		{"main.tf:2", "terraform {\n new_store {}\n}", `"new_store" in the terraform block`, true},
		{"main.tf:1", "new_block {}", `"new_block" in a file`, true},
		{"main.tf:1", `provider "kubernetes" {}`, "provider hashicorp/kubernetes 2.7.0 cannot be kept", true},
		{"main.tf:2", remoteExec, "terraform_data.a has a remote-exec provisioner", true},
		{"main.tf:2", localExec, "terraform_data.a has a local-exec provisioner", false},
		{"main.tf:2", "removed {\n provisioner \"local-exec\" {}\n}", "removed has a local-exec provisioner", false},
		{"main.tf.json:2", "{\"resource\": {\"terraform_data\": {\"a\": {\n\"provisioner\": {\"local-exec\": {}}}}}}", "terraform_data.a has a local-exec", false},
		{"main.tf:2", "check \"a\" {\n data \"external\" \"a\" {}\n}", "data.external.a runs a program", false},
		{"main.tf:3", "provider \"kubernetes\" {\n host = data.a.b.c\n exec { command = \"kubelogin\" }\n}", `runs "kubelogin" for its token`, false},
		{"main.tf:1", `data "terraform_remote_state" "a" {}`, "name that module's folder", false},
		{"main.tf:1", `variable "name" {}`, "pass --var name=VALUE", false},
	} {
		name, _, _ := strings.Cut(c.file, ":")
		_, err := load(t, filetree.Files{name: c.code}, Request{})
		problems, _ := errors.AsType[Problems](err)
		if len(problems) != 1 || problems[0].Place.String() != c.file || !strings.Contains(err.Error(), c.want) || problems.OnlyGaps() != c.gap {
			t.Errorf("%s\ngives %v\nand not %q at %s", c.code, err, c.want, c.file)
		}
	}
}

func TestWhatLiftsARefusal(t *testing.T) {
	const external = `data "external" "a" {}`
	for _, c := range []struct {
		code    string
		request Request
		passes  bool
	}{
		{localExec, Request{AllowExec: true}, true}, {external, Request{AllowExec: true}, true}, {remoteExec, Request{AllowExec: true}, false},
		{`variable "name" {}`, Request{Inputs: rootmodule.Inputs{Vars: []string{"name=a"}}}, true},
		{`variable "name" {}`, Request{Inputs: rootmodule.Inputs{VarFiles: []string{"mine.json"}}}, true},
		{`variable "loaded" {}`, Request{}, true},
		{`variable "name" { default = null }`, Request{}, true},
		{"variable \"name\" {}\n" + `data "terraform_remote_state" "a" {}`, Request{Dirs: []string{"first", "."}}, true},
	} {
		files := filetree.Files{"main.tf": c.code, "mine.json": `{"name": "a"}`, "a.auto.tfvars": "loaded = 1", "first/main.tf": `output "name" { value = "a" }`}
		if _, err := load(t, files, c.request); (err == nil) != c.passes {
			t.Errorf("%s\nwith %+v gives %v", c.code, c.request, err)
		}
	}
}

func TestABadRequestIsExplained(t *testing.T) {
	for want, request := range map[string]Request{
		"write --var name=VALUE":               {Inputs: rootmodule.Inputs{Vars: []string{"name"}}},
		"names no variable":                    {Inputs: rootmodule.Inputs{Vars: []string{"other=1"}}},
		"--var-file gone.tfvars is not a file": {Inputs: rootmodule.Inputs{VarFiles: []string{"gone.tfvars"}}},
		"--var-file: bad.tfvars:1":             {Inputs: rootmodule.Inputs{VarFiles: []string{"bad.tfvars"}}},
		"is not the ARN of a role or a user":   {As: "me"},
		"is not the name of one":               {Workspace: "../a"},
		"pass --config drydock.yaml":           {Dirs: []string{"ours"}},
		"need each other":                      {Dirs: []string{"out"}},
	} {
		files := filetree.Files{"main.tf": `variable "name" { default = "" }`, "bad.tfvars": "name =", "out/manifest.json": `{"stacks": {"a": {"dependencies": ["a"]}}}`}
		files["ours/manifest.json"] = `{"configuration": "../drydock.yaml", "stacks": {"a": {}}}`
		if _, err := load(t, files, request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", request, err)
		}
	}
}

func TestTheCodeSaysWhoDeploysAndWhere(t *testing.T) {
	for _, c := range []struct{ code, region, account, deployer string }{
		{`provider "aws" {}`, "sa-east-1", "123456789012", ""},
		{`provider "aws" { allowed_account_ids = [var.account] }`, "sa-east-1", "111122223333", ""},
		{`locals { admin = "arn:aws:iam::444455556666:role/admin" }`, "sa-east-1", "444455556666", ""},
		{`
locals {
  role   = format("%s:role/deploy", local.prefix)
  prefix = "arn:aws:iam::${var.account}"
}
provider "aws" {
  alias  = "virginia"
  region = "us-east-1"
}
provider "aws" {
  region = "eu-west-1"
  assume_role { role_arn = local.role }
}`, "eu-west-1", "111122223333", "role/deploy"},
	} {
		code, err := load(t, filetree.Files{"main.tf": c.code, "variables.tf": `variable "account" {}`}, Request{Inputs: rootmodule.Inputs{Vars: []string{"account=111122223333"}}})
		if err != nil {
			t.Fatal(err)
		}
		if code.Place.Region != c.region || code.Place.Account != c.account || code.Deployer.Resource != c.deployer || !slices.Contains(code.Regions, c.region) {
			t.Errorf("%s\ngives %+v", c.code, code.Identity)
		}
	}
}

func TestTokenRequests(t *testing.T) {
	for args, want := range map[string]tokenRequest{
		"--region eu-west-1 eks get-token --cluster-name a --output json --profile prod": {cluster: "a"},
		"eks get-token --cluster-name=a --role-arn b":                                    {"a", "b"},
		"token -i a -r b": {"a", "b"},
		"eks get-token":   {},
	} {
		if got, err := parseTokenRequest(strings.Fields(args)); got != want || (err == nil) != (want.cluster != "") {
			t.Errorf("%s gives %+v, %v", args, got, err)
		}
	}
}
