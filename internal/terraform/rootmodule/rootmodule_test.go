package rootmodule

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/test/filetree"
)

func open(t *testing.T, dir, engine string, env ...string) *Copy {
	t.Helper()
	c, err := Open(t.Context(), dir, Options{Into: t.TempDir(), Engine: engine, Env: env})
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestACopyHoldsWhatTheCodeNamesAndNothingPrivate(t *testing.T) {
	root := filetree.Write(t, filetree.Files{
		"prod/main.tf": `
terraform {
  backend "local" { path = "live.json" }
}
provider "kubernetes" { config_path = "${path.module}/cluster.yaml" }
variable "kubeconfig" { default = "../admin.yaml" }
data "terraform_remote_state" "a" { config = { path = "../staging/live.json" } }
locals { policy = file("${path.module}/../policies/${var.name}.json") }`,
		"prod/shared.tf": "-> ../shared.tf", "prod/kubeconfig.tpl": "", "prod/charts": "-> ../charts", "prod/up": "-> ..",
		"shared.tf": "locals {}", "policies/node.json": "", "charts/app/Chart.yaml": "",

		"prod/terraform.tfstate": "", "prod/terraform.tfstate.backup": "", "prod/terraform.tfstate.d/a/x": "", "prod/live.json": "",
		"prod/.terraform/terraform.tfstate": "", "prod/prod.tfplan": "", "prod/kubeconfig_prod": "", "prod/cluster.yaml": "", "prod/keys": "",
		"prod/innocent": "-> ../.aws/credentials", ".aws/credentials": "", "staging/live.json": "", "admin.yaml": "", "prod/other.tofu": "",
	})
	c := open(t, root+"/prod", "terraform", "AWS_SHARED_CREDENTIALS_FILE="+root+"/prod/keys")
	copied := filetree.Read(t, c.Into+root)
	want := []string{"charts/app/Chart.yaml", "policies/node.json", "prod/charts", "prod/kubeconfig.tpl", "prod/main.tf", "prod/shared.tf", "prod/up"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(copied))); diff != "" {
		t.Error(diff)
	}
	for name, text := range copied {
		if strings.HasPrefix(text, "-> ") && !strings.HasPrefix(text, "-> "+c.Into) {
			t.Errorf("%s leads out of the copy: %s", name, text)
		}
	}
}

func TestOpenSaysWhatIsWrong(t *testing.T) {
	for want, files := range map[string]filetree.Files{
		"has no .tf or .tf.json file":           {"notes.txt": ""},
		"main.tf:2: Unclosed configuration":     {"main.tf": "\nlocals {"},
		"main.tf.json:1: ":                      {"main.tf.json": "{"},
		`main.tf:1: the source of module "a", `: {"main.tf": `module "a" { source = "./gone" }`},
		"is not plain text":                     {"main.tf": `module "a" { source = var.where }`},
		`module "a" calls itself`:               {"main.tf": `module "a" { source = "./" }`},
	} {
		if _, err := Open(t.Context(), filetree.Write(t, files), Options{Into: t.TempDir()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, not %q", files, err, want)
		}
	}
}

func TestEditsKeepTheLines(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"main.tf": {
			"\ufeffprovider \"p\" {\r\n  a = [\r\n  1]\r\n  b {\r\n  }\r\n  dynamic \"b\" {\r\n  }\r\n  c = { a = 1, d = [\r\n2] }\r\n}\r\n",
			"provider \"p\" {\r\n  \n\r\n  \n\r\n  \n\r\n  c = {  d = (upper(\"x\")\n) }\r\n}\r\n",
		},
		"main.tf.json": {
			"{\"provider\": {\"p\": [{\"a\": [\n1], \"b\": {},\n\"dynamic\": {\"b\": {}}, \"c\": {\"a\": 1, \"d\": [\n2]}}]}}",
			"{\"provider\": {\"p\": [{\"//\": null\n, \"//\": null,\n\"dynamic\": {\"b\": []}, \"c\": {\"//\": null, \"d\": \"${upper(\\\"x\\\")}\"\n}}]}}",
		},
	} {
		copied := open(t, filetree.Write(t, filetree.Files{name: c.before}), "terraform")
		provider := copied.Root.Folder.Blocks("provider", 1)[0]
		if names := provider.Names(); !slices.Equal(names, []string{"a", "b", "c"}) {
			t.Errorf("%s: the names are %v", name, names)
		}
		provider.Remove("a", "b")
		nested := provider.Blocks("c", 0)[0]
		nested.Remove("a")
		nested.Attribute("d").Replace(`upper("x")`)
		if err := copied.Save(); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.after, filetree.Read(t, copied.Dir())[name]); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestSourceMeansTheSameOnOneLine(t *testing.T) {
	scope := &hcl.EvalContext{Variables: map[string]cty.Value{"v": cty.StringVal("x")}}
	c := open(t, filetree.Write(t, filetree.Files{
		"a.tf": "locals {\n object = { # why\n a = 1\n b = [\n 2, // so\n ],\n c = {\n for k in [v] :\n k => k\n }\n }\n" +
			" heredoc = <<E\n\"${v}\" \\ $${v}\nE\n choice = (v == \"x\"\n ? \"a ${v}\"\n : \"b\")\n}\n",
		"b.tf.json": `{"locals": {"text": "a \"${v == \"x\" ? \"y\" : \"z\"}\"\n$${v}%{ if true }!%{ endif }", "whole": "${[v]}", "mixed": {"k": [1, null, "${v}"]}}}`,
	}), "terraform")
	tried := 0
	for _, locals := range c.Root.Folder.Blocks("locals", 0) {
		for _, name := range locals.Names() {
			source := locals.Attribute(name).Source()
			again, problems := hclsyntax.ParseExpression([]byte(source), "", hcl.InitialPos)
			if problems.HasErrors() || strings.Contains(source, "\n") {
				t.Fatalf("%s: %s: %v", name, source, problems)
			}
			got, _ := again.Value(scope)
			want, problems := locals.Attribute(name).Expr.Value(scope)
			if tried++; problems.HasErrors() || !got.RawEquals(want) {
				t.Errorf("%s: %s is %#v, not %#v (%v)", name, source, got, want, problems)
			}
		}
	}
	if tried != 6 {
		t.Errorf("%d locals were found", tried)
	}
}

func TestWrapArguments(t *testing.T) {
	c := open(t, filetree.Write(t, filetree.Files{
		"a.tf":      `locals { a = upper(file((file("x")))) }`,
		"b.tf.json": `{"locals": {"b": ["${templatefile(\"y\", {})}"]}}`,
	}), "terraform")
	c.Root.Folder.WrapArguments([]string{"file", "templatefile"}, "f(", ")")
	if err := c.Save(); err != nil {
		t.Fatal(err)
	}
	want := filetree.Files{"a.tf": `locals { a = upper(file(f((file(f("x")))))) }`, "b.tf.json": `{"locals": {"b": ["${templatefile(f(\"y\"), {})}"]}}`}
	if diff := cmp.Diff(want, filetree.Read(t, c.Dir())); diff != "" {
		t.Error(diff)
	}
}

func TestOpenTofuReadsItsOwnFilesFirst(t *testing.T) {
	c := open(t, filetree.Write(t, filetree.Files{"a.tf": `resource "x_y" "z" {}`, "a.tofu": `resource "null_resource" "z" {}`}), "/bin/tofu")
	if needs := c.Needs(); len(needs) != 1 || needs[0].Source != "hashicorp/null" || len(filetree.Read(t, c.Dir())) != 1 {
		t.Errorf("it needs %v", needs)
	}
}

func TestRequirements(t *testing.T) {
	dir := filetree.Write(t, filetree.Files{
		"main.tf": `
terraform {
  required_providers {
    cloud   = { source = "registry.terraform.io/HashiCorp/aws", version = ">= 5", configuration_aliases = [cloud.b] }
    helm    = "< 3"
    kubectl = { source = "alekc/kubectl" }
  }
}
provider "cloud" { version = "< 6" }
resource "kubectl_manifest" "a" {}
resource "terraform_data" "a" {}
resource "odd_thing" "a" { provider = cloud.b }
check "up" {
  data "http" "a" {}
}`,
		".terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/aws" { version = "5.1.0" }`,
	})
	c := open(t, dir, "terraform")
	want := []tools.Need{{Source: "alekc/kubectl"}, {Source: "hashicorp/aws", Constraints: ">= 5, < 6", Locked: "5.1.0"}, {Source: "hashicorp/helm", Constraints: "< 3"}, {Source: "hashicorp/http"}}
	if diff := cmp.Diff(want, c.Needs()); diff != "" {
		t.Error(diff)
	}
	if at, _ := c.Locate("data.http.a"); at.Place != (Place{filepath.Join(dir, "main.tf"), 14}) {
		t.Errorf("the data source is at %v", at.Place)
	}
	for line, want := range map[int]string{12: "odd_thing.a", 13: "", 14: "data.http.a"} {
		if got := c.AddressAt(Place{filepath.Join(dir, "main.tf"), line}); got != want {
			t.Errorf("line %d is in %q", line, got)
		}
	}
}
