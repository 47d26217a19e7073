//go:build engine

package engine_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/drydock/drydock/test/synth"
)

var hazards = []string{
	"${", "%{", "$${", "%%{", "$", "%", "{", "}", "~}", "${var.x}", "%{ if true }", `${"$"}`, `"`, "'", `\`, `\n`, "\n", "\r\n", "\r", "\t", " ",
	"#", ": ", "- ", "&", "<", "`", "EOF", "--DRYDOCK", "é", "日本", "😀", "\u2028", "\u0085", "\ufeff", "yes", "null", "1e3", "a",
}

func hostileText(random *rand.Rand) string {
	var text strings.Builder
	for range 1 + random.IntN(8) {
		text.WriteString(hazards[random.IntN(len(hazards))])
	}
	return text.String()
}

func hostileMap(random *rand.Rand, size int, key func(i int) string) map[string]string {
	texts := map[string]string{}
	for i := range size {
		texts[key(i)] = hostileText(random)
	}
	return texts
}

// received is what each destination gets, or should.
type received struct {
	ProviderTags, InstanceTags, Annotations, ChartValues, AddonValues, Sysctls map[string]string
	Scripts                                                                    map[string]string
	KeyName, Profile                                                           string
}

func TestUsersTextArrivesUnchanged(t *testing.T) {
	random := rand.New(rand.NewPCG(2026, 12))
	plainKey := func(i int) string { return fmt.Sprint("k", i) }
	hostileKey := func(i int) string { return hostileText(random) + plainKey(i) + hostileText(random) }
	tags := hostileMap(random, 30, hostileKey)
	tags["Name"] = hostileText(random)
	want := received{
		ProviderTags: tags, InstanceTags: tags,
		Annotations: hostileMap(random, 300, plainKey),
		ChartValues: hostileMap(random, 300, hostileKey),
		AddonValues: hostileMap(random, 100, hostileKey),
		Sysctls:     hostileMap(random, 60, hostileKey),
		Scripts:     hostileMap(random, 20, plainKey),
		KeyName:     hostileText(random),
		Profile:     `my "profile" ${x} %{y} \ $`,
	}
	settings, err := toml.Marshal(object{"settings": object{"kernel": object{"sysctl": want.Sysctls}}})
	synth.Must(t, err)
	group := func(options object) object {
		options["instanceTypes"], options["min"], options["selfManaged"] = "m7i.large", 1, true // self-managed user data also holds tokens
		return options
	}
	groups := object{"toml": group(object{"os": "bottlerocket", "userData": string(settings), "keyName": want.KeyName})}
	for name, text := range want.Scripts {
		want.Scripts[name] = "#!/bin/sh\ncat <<'END'\n" + text + "\nEND\n" // quoted, since a script must parse
		groups[name] = group(object{"userData": want.Scripts[name]})
	}
	configuration, err := json.Marshal(object{
		"name": "demo", "region": "us-west-2", "profile": want.Profile, "tags": tags,
		"network": object{"zones": []string{"us-west-2a", "us-west-2b"}}, "cluster": object{"version": "1.36"}, "nodeGroups": groups,
		"addons":     object{"coredns": object{"values": want.AddonValues}},
		"namespaces": object{"apps": object{"annotations": want.Annotations}},
		"charts":     object{"hello": object{"chart": "./charts/hello", "values": want.ChartValues}},
	})
	synth.Must(t, err)
	output := synth.Platform(t, string(configuration))
	nodes, addons := output.Stack("nodes"), output.Stack("addons")
	template := nodes.One("aws_launch_template.self-managed_toml_*")
	userData := object{}
	for name := range groups {
		userData[name] = raw(nodes.One("aws_launch_template.self-managed_" + name + "_*").At("user_data"))
	}

	onBothEngines(t, func(t *testing.T, w workspace) {
		outputs := object{}
		for name, value := range map[string]string{"endpoint": "https://api.example", "certificate_authority": "Q0E=", "service_cidr": "172.20.0.0/16"} {
			outputs[name] = object{"type": "string", "value": value}
		}
		w.write("cluster.tfstate", object{"version": 4, "serial": 1, "lineage": "test", "terraform_version": "1.10.0", "outputs": outputs})
		got := evaluate[struct {
			received
			Chart, Addon string
			UserData     map[string][]byte
		}](w, object{
			"locals": []any{raw(nodes.At("locals")), object{"values": raw(addons.One("helm_release.*").At("values", "0"))}},
			"data":   object{"terraform_remote_state": object{"cluster-state": object{"backend": "local", "config": object{"path": "cluster.tfstate"}}}},
		}, object{
			"ProviderTags": raw(nodes.At("provider", "aws", "0", "default_tags", "0", "tags")),
			"InstanceTags": raw(template.At("tag_specifications", "0", "tags")),
			"KeyName":      raw(template.At("key_name")),
			"Profile":      raw(addons.At("provider", "kubernetes", "0", "exec", "0", "args", "9")),
			"Annotations":  raw(addons.One("kubernetes_annotations.*").At("annotations")),
			"Chart":        "${nonsensitive(local.values)}",
			"Addon":        raw(addons.One("aws_eks_addon.*").At("configuration_values")),
			"UserData":     userData,
		})
		synth.Must(t, yaml.Unmarshal([]byte(got.Chart), &got.ChartValues))
		synth.Must(t, json.Unmarshal([]byte(got.Addon), &got.AddonValues))
		var bottlerocket struct {
			Settings struct {
				Kernel struct{ Sysctl map[string]string }
			}
		}
		synth.Must(t, toml.Unmarshal(got.UserData["toml"], &bottlerocket))
		got.Sysctls, got.Scripts = bottlerocket.Settings.Kernel.Sysctl, map[string]string{}
		for name := range want.Scripts {
			got.Scripts[name] = lastPart(t, string(got.UserData[name]))
		}
		if diff := cmp.Diff(want, got.received); diff != "" {
			t.Error(diff)
		}
		for name, text := range got.UserData {
			if !strings.Contains(string(text), "https://api.example") {
				t.Errorf("a token beside the text of %s was not filled in", name)
			}
		}
	})
}

func lastPart(t *testing.T, document string) string {
	message, err := mail.ReadMessage(strings.NewReader(document))
	synth.Must(t, err)
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	synth.Must(t, err)
	var last []byte
	for parts := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return string(last)
		}
		synth.Must(t, err)
		var body io.Reader = part
		if part.Header.Get("Content-Transfer-Encoding") == "base64" {
			body = base64.NewDecoder(base64.StdEncoding, part)
		}
		last, err = io.ReadAll(body)
		synth.Must(t, err)
	}
}
