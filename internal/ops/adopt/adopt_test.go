package adopt

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

func smallest() *reader {
	r := &reader{}
	r.settings = settings{Name: "007", Region: "us-west-2", Account: "012345678901", Imports: importsName}
	r.settings.Cluster.Version = "1.40"
	network := &r.settings.Network
	network.Cidr, network.Zones = "10.0.0.0/16", []string{"us-west-2a"}
	network.Existing.VpcID, network.Existing.PublicSubnets = "vpc-00000001", map[string]string{"us-west-2a": "subnet-0000000a"}
	r.add(stackgraph.Cluster, "aws_eks_cluster", "007", "007", args{"name": "007"})
	return r
}

func load(t *testing.T, r *reader) *config.Platform {
	t.Helper()
	file, err := r.Write(t.TempDir(), false)
	if err != nil {
		t.Fatal(err)
	}
	platform, faults := config.Load(file)
	if err := faults.Err(); err != nil {
		t.Fatal(err)
	}
	return platform
}

func TestTextIsReadBackAsItWas(t *testing.T) {
	tags := labels{}
	for _, text := range []string{
		"", " ", "yes", "No", "on", "off", "y", "null", "NULL", "True", "~", "1.30", "0644", "1e3", "1e999", "0x10", "2026-01-01", "<<", "a: b", "a #b", "- a", "*a", "&a", "!a",
		"${x} %{y}", `"'\`, "line\nbreak\r\n", "\ttab", "é\u2028😀", "{\n  trailing \n}\n", "{\n  \"a\": 1\n}\n", "arn:aws:iam::1:role/a", "ends:", "/",
	} {
		tags[text] = text
	}
	r := smallest()
	r.note("a note\nname: other\u2028region: x")
	r.add(stackgraph.Nodes, "aws_iam_role", "a/b c", "1.30", args{"tags": tags, "size": new(int32(0)), "on": new(false), "unset": (*string)(nil), "empty": args{"list": []string{}}})
	platform := load(t, r)
	role := platform.Resolve().Stack(stackgraph.Nodes).Imports["aws_iam_role.a-b-c"]
	got, _ := json.Marshal(role.Arguments)
	want, _ := json.Marshal(args{"tags": tags, "size": 0, "on": false})
	if string(got) != string(want) || role.ID != "1.30" || platform.Account != "012345678901" || platform.Cluster.Version != "1.40" {
		t.Errorf("got  %s\nwant %s\nin %+v", got, want, platform)
	}
}

func TestNamesThatCollideGetAddressesOfTheirOwn(t *testing.T) {
	r := smallest()
	for _, name := range []string{"a.b", "a+b", "a-b-2", "9", "--", "日本"} {
		r.add(stackgraph.Nodes, "aws_iam_role", name, name, nil)
	}
	got := strings.ReplaceAll(strings.Join(load(t, r).Resolve().Stack(stackgraph.Nodes).Imports.Of("aws_iam_role"), " "), "aws_iam_role.", "")
	if want := "_ _-2 _9 a-b a-b-2 a-b-2-2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatNoConfigurationCanHoldIsLeftAndListed(t *testing.T) {
	r := smallest()
	r.add(stackgraph.Nodes, "aws_subnet", "a", "a", args{"tags": labels{"k": "${TfToken[TOKEN.1]}"}})
	subnet := load(t, r).Resolve().Stack(stackgraph.Nodes).Imports["aws_subnet.a"]
	if strings.Join(subnet.IgnoreChanges, " ") != "tags" || subnet.Arguments["tags"] != nil || !strings.Contains(strings.Join(r.Notes, ""), "aws_subnet.a: Terraform leaves tags alone") {
		t.Errorf("got %+v and %q", subnet, r.Notes)
	}
}

func TestNoFileIsReplacedUnasked(t *testing.T) {
	for _, name := range []string{configName, importsName} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := smallest().Write(dir, false)
		text, _ := os.ReadFile(filepath.Join(dir, name))
		if files, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "--force") || string(text) != "mine" || len(files) != 1 {
			t.Errorf("%s: %v, and the folder holds %v", name, err, files)
		}
		_, err = smallest().Write(dir, true)
		if text, _ := os.ReadFile(filepath.Join(dir, name)); err != nil || string(text) == "mine" {
			t.Errorf("%s was not replaced: %v", name, err)
		}
	}
}

func TestTrust(t *testing.T) {
	for policy, want := range map[string][2]bool{
		`{"Statement":{"Principal":{"Federated":"ours"}}}`:                                         {true, false},
		`{"Statement": [{"Principal": {"Federated": ["ours", "theirs"]}}]}`:                        {true, true},
		`{"Statement":[{"Principal":{"Federated":"ours"}},{"Principal":"*"}]}`:                     {true, true},
		`{"Statement":[{"Principal":{"Federated":"ours-2"},"Condition":{"ours":{"ours":"a+b"}}}]}`: {false, true},
	} {
		for _, sent := range []string{policy, url.PathEscape(policy)} {
			if named, others := trusts(document(&sent), "ours"); [2]bool{named, others} != want {
				t.Errorf("%s: got %t and %t", sent, named, others)
			}
		}
	}
	if got := document(new("%7B%22a%22%3A%22b%2Bc+d%20e%22%7D")); !strings.Contains(got, `"b+c+d e"`) {
		t.Errorf("got %s", got)
	}
}
