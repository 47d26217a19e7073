package tools

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/filetree"
)

// providerBench has a conda that installs any provider, and an engine that can download only acme/thing.
func providerBench(t *testing.T) (*Toolbox, ProviderSearch) {
	root := filetree.Write(t, filetree.Files{
		"bin/micromamba": `#!/bin/sh
for pin; do :; done
name=${pin#terraform-provider-}
dir=$4/plugins/registry.terraform.io/hashicorp/${name%=*}/${pin#*=}/linux_amd64
mkdir -p "$dir" && printf '#!/bin/sh\necho pinned %s\n' "$name" >"$dir/terraform-provider-x" && chmod +x "$dir/terraform-provider-x"`,
		"bin/terraform": `#!/bin/sh
grep -q acme/thing main.tf || { echo "no registry" >&2; exit 1; }
dir=.terraform/providers/registry.terraform.io/acme/thing/1.2.3/linux_amd64
mkdir -p $dir && printf '#!/bin/sh\necho downloaded with %s\n' "$TF_CLI_CONFIG_FILE" >$dir/terraform-provider-x && chmod +x $dir/terraform-provider-x`,
		"code/.terraform/providers/registry.opentofu.org/hashicorp/aws/5.31.0/linux_amd64/terraform-provider-aws": "#!/bin/sh\necho own\n",
	})
	t.Setenv("PATH", root+"/bin:"+os.Getenv("PATH"))
	t.Setenv("TF_CLI_CONFIG_FILE", "theirs")
	return boxIn(root+"/tools", linuxAMD64), ProviderSearch{CodeDir: root + "/code", Engine: root + "/bin/terraform"}
}

func TestProvidersAreSoughtInOrder(t *testing.T) {
	box, search := providerBench(t)
	for _, c := range []struct {
		need          Need
		origin        Origin
		claimed, runs string
	}{
		{Need{Source: "hashicorp/aws", Constraints: ">= 5"}, Own, "5.31.0", "own"},
		{Need{Source: "hashicorp/aws", Constraints: ">= 5.95, < 6.0"}, Pinned, "5.100.0", "pinned aws=5.100.0"},
		{Need{Source: "hashicorp/helm"}, Pinned, "3.1.2", "pinned helm=3.1.2"},
		{Need{Source: "hashicorp/helm", Locked: "2.9.0"}, Pinned, "2.17.0", "pinned helm=2.17.0"},
		{Need{Source: "acme/thing", Constraints: "~> 1.0"}, Downloaded, "1.2.3", "downloaded with theirs"},
		{Need{Source: "hashicorp/kubernetes", Constraints: ">= 2.20, 2.22.0"}, StandIn, "2.22.0", "pinned kubernetes=2.38.0"},
		{Need{Source: "hashicorp/aws", Constraints: "~> 4.51"}, StandIn, "4.51.1", "pinned aws=5.100.0"},
		{Need{Source: "gavinbunney/kubectl", Constraints: "~> 1.14"}, StandIn, "1.14.1", "pinned kubectl=2.1.3"},
	} {
		search.WorkDir = t.TempDir()
		supplies, _, err := box.Providers(t.Context(), []Need{c.need}, search)
		if err != nil {
			t.Fatal(err)
		}
		scripts, _ := filepath.Glob(filepath.Join(search.WorkDir, "mirror", "*", c.need.Source, c.claimed, "linux_amd64", "*"))
		if len(scripts) != 2 || supplies[0].Origin != c.origin {
			t.Fatalf("%v is met by %v, with the scripts %v", c.need, supplies, scripts)
		}
		if out, err := exec.CommandContext(t.Context(), scripts[0]).Output(); strings.TrimSpace(string(out)) != c.runs {
			t.Errorf("%v runs %q (%v), not %q", c.need, out, err, c.runs)
		}
	}
}

func TestADownloadIsKept(t *testing.T) {
	box, search := providerBench(t)
	for _, search.Engine = range []string{search.Engine, "/bin/false"} {
		search.WorkDir = t.TempDir()
		if _, _, err := box.Providers(t.Context(), []Need{{Source: "acme/thing"}}, search); err != nil {
			t.Error(err)
		}
	}
}

func TestAProviderThatCannotBeHadIsNamed(t *testing.T) {
	box, search := providerBench(t)
	search.WorkDir = t.TempDir()
	for need, want := range map[Need]string{
		{Source: "acme/other"}:                             "no registry",
		{Source: "hashicorp/aws", Constraints: "> 6, < 5"}: "cannot get provider hashicorp/aws > 6, < 5",
		{Source: "hashicorp/aws", Constraints: "new"}:      `"new" is not a version constraint`,
	} {
		if _, _, err := box.Providers(t.Context(), []Need{need}, search); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v", need, err)
		}
	}
}
