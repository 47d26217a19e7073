//go:build engine

package isolate

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/hcl/v2"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/internal/terraform/rootmodule"
	"github.com/drydock/drydock/test/filetree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir, engine string) (*rootmodule.Copy, *tools.Toolbox) {
	t.Helper()
	box, err := tools.Ensure(t.Context(), tools.Deploy)
	must(t, err)
	c, err := rootmodule.Open(t.Context(), dir, rootmodule.Options{Into: t.TempDir(), Engine: box.Path(engine), Env: box.UserEnv()})
	must(t, err)
	return c, box
}

func TestPathsAndURLsStayInside(t *testing.T) {
	for _, engine := range []string{"terraform", "tofu"} {
		urls := map[string]string{
			"http://localhost:8080/a": "https://this-machine.invalid:8080/a", "tls://me:pw@127.0.0.2:1": "https://this-machine.invalid:1",
			"HTTPS://[::1]/": "HTTPS://this-machine.invalid/", "https://example.com/a@localhost": "https://example.com/a@localhost",
		}
		listed, err := json.Marshal(urls)
		must(t, err)
		root := filetree.Write(t, filetree.Files{
			"secret": "theirs", "prod/beside": "copied",
			"prod/main.tf": `module "child" { source = "./child" }
output "all" {
  value = merge({ for url, _ in ` + string(listed) + ` : url => ` + proxied("url") + ` }, module.child)
}`,
			"prod/child/main.tf.json": `{
"variable": {"path": {"default": "@ROOT@/secret"}},
"resource": {"local_file": {"a": {"filename": "${var.path}.written", "content": "", "source": null}}},
"output": {"secret": {"value": "${try(file(var.path), \"unseen\")}"}, "beside": {"value": "${file(\"@ROOT@/prod/beside\")}"}}}`,
		})
		before := filetree.Read(t, root)
		c, box := open(t, root+"/prod", engine)
		_, err = Rewrite(c, c.Scope(nil, "default"), Surroundings{})
		must(t, err)
		var out []byte
		for _, args := range [][]string{{"init", "-get=false"}, {"apply", "-auto-approve"}, {"output", "-json", "all"}} {
			cmd := exec.CommandContext(t.Context(), box.Path(engine), args...)
			cmd.Dir, cmd.Env = c.Dir(), box.EnvFrom(nil)
			if out, err = cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s %v: %v\n%s", engine, args, err, out)
			}
		}
		var got map[string]string
		must(t, json.Unmarshal(out, &got))
		urls["secret"], urls["beside"] = "unseen", "copied"
		if diff := cmp.Diff(urls, got) + cmp.Diff(before, filetree.Read(t, root)); diff != "" {
			t.Errorf("%s: %s", engine, diff)
		}
		if _, written := filetree.Read(t, c.Into+root)["secret.written"]; !written {
			t.Errorf("%s did not write the file inside the copy", engine)
		}
	}
}

func TestChildModulesAreRewrittenAndRefusedToo(t *testing.T) {
	// Each setting that must go holds the word "theirs".
	c, _ := open(t, filetree.Write(t, filetree.Files{
		"main.tf":             "module \"child\" { source = \"./child\" }\nterraform {\n cloud { organization = \"theirs\" }\n}\nimport {\n to = a.b\n id = \"theirs\"\n}",
		"child/a_override.tf": `provider "aws" { profile = "theirs" }`,
		"child/main.tf": `
terraform {
  required_providers { k = { source = "gavinbunney/kubectl" } }
}
provider "aws" {
  dynamic "endpoints" {
    for_each = [1]
    content { s3 = "theirs" }
  }
}
provider "k" {
  alias       = "b"
  config_path = "theirs"
}
provider "helm" {
  registry { password = "theirs" }
  kubernetes {
    host = var.host
    exec {
      command = "/theirs/aws"
      env     = { AWS_PROFILE = "theirs" }
    }
  }
}
data "terraform_remote_state" "a" {
  backend   = "theirs"
  workspace = "theirs"
  config    = merge(var.a, { bucket = "theirs" })
}
data "external" "a" {}`,
	}), "terraform")
	if found := Refusals(c, c.Scope(nil, "default")); len(found) != 1 || !strings.HasSuffix(found[0].Place.String(), "child/main.tf:30") {
		t.Errorf("the refusals are %v", found)
	}
	result, err := Rewrite(c, c.Scope(nil, "default"), Surroundings{TokenProgram: "ours", State: func(*rootmodule.Block, *hcl.EvalContext) string { return "ours" }})
	must(t, err)
	for name, text := range filetree.Read(t, c.Dir()) {
		if strings.Contains(text, "theirs") {
			t.Errorf("%s is left as\n%s", name, text)
		}
	}
	if !result.UsesKubeconfig || !strings.Contains(string(c.Root.Children[0].Folder.Text()), "host = var.host") {
		t.Errorf("the connections are left as\n%s", c.Root.Children[0].Folder.Text())
	}
}
