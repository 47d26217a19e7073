//go:build engine

package rootmodule

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/drydock/drydock/internal/sys/tools"
	"github.com/drydock/drydock/test/filetree"
)

func TestEachEngineRunsAnEditedCopyOfATree(t *testing.T) {
	box, err := tools.Ensure(t.Context(), tools.Deploy)
	if err != nil {
		t.Fatal(err)
	}
	for engine, registry := range map[string]string{"terraform": "registry.terraform.io", "tofu": "registry.opentofu.org"} {
		broken := "\nresource \"terraform_data\" \"this\" {\n  bad = 1\n}\n"
		root := filetree.Write(t, filetree.Files{
			"repo/envs/prod/main.tf": `
module "top" {
  source   = "../.."
  for_each = toset(["a.b"])
}
module "absolute" { source = "@ROOT@/far/away" }
module "fetched" { source = "acme/thing/aws" }
resource "local_file" "note" {
  filename = "note"
  content  = ""
}
terraform { required_version = "= 0.15.0" }`,
			"repo/main.tf": `module "inner" { source = "./linked" }`, "repo/linked": "-> ../elsewhere", "elsewhere/main.tf": broken,
			"far/away/main.tf": `module "near" { source = "./near" }`, "far/away/near/main.tf": broken,
			"repo/envs/prod/.terraform/modules/fetched/main.tf": broken,
			"repo/envs/prod/.terraform/modules/modules.json": `{"Modules": [{"Key": "fetched", "Source": "` + registry +
				`/acme/thing/aws", "Version": "1.0.0", "Dir": ".terraform/modules/fetched"}]}`,
		})
		before := filetree.Read(t, root)
		t.Chdir(root + "/repo")
		// Were the engine to fetch anything, it would find no proxy.
		c := open(t, "envs/prod", box.Path(engine), "HOME="+t.TempDir(), "PATH="+os.Getenv("PATH"), "CHECKPOINT_DISABLE=1", "HTTPS_PROXY=http://127.0.0.1:0")
		at, _ := c.Locate(`module.top["a.b"].module.inner.terraform_data.this[0]`)
		if at.Place != (Place{"../elsewhere/main.tf", 2}) || !slices.Equal(at.Calls, []Place{{"envs/prod/main.tf", 2}, {"main.tf", 1}}) {
			t.Errorf("%s: the resource is at %v, through %v", engine, at.Place, at.Calls)
		}
		for _, folder := range c.Folders {
			for _, resource := range folder.Resources() {
				resource.Remove("bad")
			}
		}
		if err := c.Save(); err != nil {
			t.Fatal(err)
		}
		_, config, err := box.Providers(t.Context(), c.Needs(), tools.ProviderSearch{CodeDir: c.Original, WorkDir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		for _, args := range [][]string{{"init", "-get=false"}, {"apply", "-auto-approve"}} {
			cmd := exec.CommandContext(t.Context(), box.Path(engine), args...)
			cmd.Dir, cmd.Env = c.Dir(), append(box.Env(), "TF_CLI_CONFIG_FILE="+config)
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Fatalf("%s %v: %v\n%s", engine, args, err, out)
			}
		}
		if diff := cmp.Diff(before, filetree.Read(t, root)); diff != "" {
			t.Errorf("%s changed the user's files: %s", engine, diff)
		}
	}
}
