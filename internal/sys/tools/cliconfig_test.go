package tools

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl"

	"github.com/drydock/drydock/test/filetree"
)

func TestEnvKeepsTheUsersConfigurationBesideTheMirror(t *testing.T) {
	const ours = `filesystem_mirror{path="@ROOT@/tools/aws/plugins"}`
	for name, c := range map[string]struct {
		files        filetree.Files
		engine, want string
		token        string
	}{
		"none": {want: `provider_installation{` + ours + `direct{exclude=["registry.terraform.io/hashicorp/aws"]}}`},
		"a login and a cache": {
			files: filetree.Files{
				".terraformrc":                                  "\ufeffplugin_cache_dir = \"/cache\"\r\n",
				".terraform.d/credentials.tfrc.json":            `{"credentials": {"my-registry.example": {"token": "secret"}}}`,
				".terraform.d/plugins/acme.example/a/b/1.0.0/x": "",
			},
			want: `plugin_cache_dir="/cache"provider_installation{` + ours + `filesystem_mirror{path="@ROOT@/.terraform.d/plugins"}` +
				`direct{exclude=["registry.terraform.io/hashicorp/aws","acme.example/a/b"]}}`,
			token: "TF_TOKEN_my__registry_example=secret",
		},
		"sources of their own": {
			files: filetree.Files{".terraformrc": "ignored = true", ".tofurc": `provider_installation {
				dev_overrides { "a/b" = "/dev" }
				network_mirror { url = "https://mirror.example/" }
				direct { exclude = ["a/c"] }
				direct { include = ["hashicorp/aws"] }
			}`},
			engine: "tofu",
			want: `provider_installation{dev_overrides{"a/b"="/dev"}` + ours + `network_mirror{url="https://mirror.example/"}` +
				`direct{exclude=["a/c","registry.terraform.io/hashicorp/aws"]}direct{include=["hashicorp/aws"]}}`,
		},
		"JSON": {
			files: filetree.Files{".terraformrc": `{"provider_installation": {"network_mirror": {"url": "https://mirror.example/"}}}`},
			want:  `provider_installation{` + ours + `"network_mirror"{"url"="https://mirror.example/"}}`,
		},
	} {
		box, home := boxInHome(t, c.files)
		t.Setenv("TERRAFORM_BINARY_NAME", c.engine)
		env := box.Env()
		text, err := os.ReadFile(strings.TrimPrefix(env[len(env)-1], "TF_CLI_CONFIG_FILE="))
		if _, parseErr := hcl.ParseBytes(text); err != nil || parseErr != nil {
			t.Fatalf("%s: %v, %v", name, err, parseErr)
		}
		got := strings.ReplaceAll(strings.Join(strings.Fields(string(text)), ""), ",]", "]")
		if want := strings.ReplaceAll(c.want, "@ROOT@", home); got != want || c.token != "" && !slices.Contains(env, c.token) {
			t.Errorf("%s: it is\n%s, not\n%s, or lacks %q", name, got, want, c.token)
		}
	}
}

func boxInHome(t *testing.T, files filetree.Files) (*Toolbox, string) {
	home := filetree.Write(t, files)
	if err := os.MkdirAll(home+"/tools/aws/plugins/registry.terraform.io/hashicorp/aws", 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	for _, name := range []string{"TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	return &Toolbox{root: home + "/tools", mirrors: []string{home + "/tools/aws/plugins"}}, home
}

func TestABrokenConfigurationIsNamed(t *testing.T) {
	box, home := boxInHome(t, filetree.Files{"mine.tfrc": "provider_installation {"})
	var told bytes.Buffer
	box.progress = &told
	t.Setenv("TF_CLI_CONFIG_FILE", home+"/mine.tfrc")
	if env := box.Env(); !slices.Contains(env, "TF_CLI_CONFIG_FILE="+box.Mirror()) || !strings.Contains(told.String(), "mine.tfrc") {
		t.Errorf("it said %q", &told)
	}
}
