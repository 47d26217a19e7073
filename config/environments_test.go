package config_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/input/yamlfile"
	"github.com/drydock/drydock/test/synth"
)

const base = `name: demo
region: us-west-2
tags: {team: a, tier: unset}
network: {zones: [us-west-2a, us-west-2b], flowLogs: {traffic: reject}}
cluster: {version: "1.36"}
nodeGroups:
  general: {instanceTypes: [m7i.large, m6i.large], min: 1, max: 4}
  scratch: {instanceTypes: [t3.large], max: 2}
addons: {ebsCsi: {reclaimPolicy: Delete}, coredns: {values: {replicaCount: 3}}}
charts:
  hello: {chart: ../charts/hello, values: {on_call: false, image: {tag: "1.0", pull: always}, list: [a, b]}}
`

// printed returns the merged file, and the platform without what only a file has.
func printed(t *testing.T, file string) (string, config.Platform) {
	t.Helper()
	platform, document, faults := yamlfile.Read[config.Platform](file)
	synth.Must(t, faults.Err())
	var text strings.Builder
	synth.Must(t, document.Print(&text))
	return text.String(), platform
}

func TestAnEnvironmentIsLaidOverItsBase(t *testing.T) {
	flat := strings.Replace(base, "../charts", "./charts", 1)
	for over, edits := range map[string][]string{
		"tags: {tier: prod}":                        {"tier: unset", "tier: prod"},
		"tags: {tier: false}":                       {"tier: unset", `tier: "false"`},
		"tags: {tier: !reset }":                     {", tier: unset", ""},
		"tags: false":                               {"tags: {team: a, tier: unset}\n", ""},
		"tags:":                                     nil,
		"nodeGroups: {scratch: false}":              {"  scratch: {instanceTypes: [t3.large], max: 2}\n", ""},
		"nodeGroups: {scratch: off, general: true}": {"  scratch: {instanceTypes: [t3.large], max: 2}\n", ""},
		"nodeGroups: {general: {instanceTypes: [c7i.large]}}":            {"m7i.large, m6i.large", "c7i.large"},
		"nodeGroups:\n  general:\n    max: !reset\n    spot: !reset":     {", max: 4", ""},
		"addons:\n  ebsCsi:\n  metricsServer:":                           {"addons: {", "addons: {metricsServer: {}, "},
		"addons: {ebsCsi: false, coredns: !reset }":                      {"ebsCsi: {reclaimPolicy: Delete}, coredns: {values: {replicaCount: 3}}", ""},
		"network: {flowLogs: false}":                                     {", flowLogs: {traffic: reject}", ""},
		"charts: {hello: {values: {image: {tag: '2.0'}}}}":               {`"1.0"`, `"2.0"`},
		"charts: {hello: {values: {image: false, list: [c]}}}":           {`{tag: "1.0", pull: always}`, "false", "[a, b]", "[c]"},
		"charts: {hello: {values: {image: {pull: null, tag: !reset }}}}": {`tag: "1.0", pull: always`, "pull: null"},
	} {
		file := synth.Files{"shared/base.yaml": base, "flat.yaml": strings.NewReplacer(edits...).Replace(flat)}.Project(t, "extends: shared/base.yaml\n"+over)
		merged, got := printed(t, file)
		_, want := printed(t, filepath.Join(filepath.Dir(file), "flat.yaml"))
		synth.Files{"merged.yaml": merged}.Write(t, filepath.Dir(file))
		_, again := printed(t, filepath.Join(filepath.Dir(file), "merged.yaml"))
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(again, want) {
			t.Errorf("%s gives\n%s", over, merged)
		}
	}
}

func TestALaterBaseWinsAndASharedOneCountsOnce(t *testing.T) {
	file := synth.Files{
		"shared/base.yaml": base,
		"a.yaml":           "extends: shared/base.yaml\ntags: {tier: a, team: a2}\nnodeGroups: {scratch: false}",
		"b.yaml":           "extends: ./shared/../shared/base.yaml\ntags: {tier: b}",
	}.Project(t, "extends: [a.yaml, b.yaml]\nnodeGroups: {scratch: false}")
	platform, faults := config.Load(file)
	synth.Must(t, faults.Err())
	if want := map[string]string{"tier": "b", "team": "a2"}; !reflect.DeepEqual(platform.Tags, want) || len(platform.NodeGroups) != 1 {
		t.Errorf("got %v and %v", platform.Tags, platform.NodeGroups)
	}
	if platform.Dir != filepath.Dir(file) {
		t.Errorf("the state would be in %s", platform.Dir)
	}
}

func TestMistakesOfEnvironmentsAreShownInTheirOwnFile(t *testing.T) {
	const extends = "extends: shared/base.yaml\n"
	for _, c := range []struct{ base, own, want string }{
		{strings.Replace(base, "min: 1", "min: 9", 1), extends, `shared/base.yaml:7:57: nodeGroups.general.min: "9"`},
		{strings.Replace(base, "max: 4", "mxa: 4", 1), extends + "nodeGroups: {general: {min: 1}}", `shared/base.yaml:7:60: nodeGroups.general.mxa:`},
		{strings.Replace(base, "../charts", "./charts", 1), extends, `shared/base.yaml:11:18: charts.hello.chart: "./charts/hello" does not exist`},
		{"name: [", extends, "shared/base.yaml:1:1: a value is missing"},
		{"- a", extends, "shared/base.yaml:1:1: is not a configuration"},
		{"extends: ../drydock.yaml", extends, `shared/base.yaml:1:10: extends: "../drydock.yaml" makes a cycle: drydock.yaml -> shared/base.yaml -> drydock.yaml`},
		{base, "extends: base.yaml", `drydock.yaml:1:10: extends: "base.yaml" leads to base.yaml, and the file does not exist`},
		{base, "extends:\nname: demo", "drydock.yaml:1:1: extends: is empty"},
		{base, extends + "nodeGroups: {scrach: false}", `drydock.yaml:2:14: nodeGroups.scrach: "scrach" is in no file that this one extends, so there is nothing to take away; did you mean "scratch"?`},
		{base, extends + "nodeGroups:\n  general:\n    max:", "drydock.yaml:4:5: nodeGroups.general.max: is empty, and has a value in shared/base.yaml on line 7"},
		{base, extends + "addons: {coredns: false}", `drydock.yaml:2:19: addons.coredns: "false" cannot turn this off; remove the key, or write !reset`},
		{base, extends + "tgas: !reset", `drydock.yaml:2:1: tgas: "tgas" is not a known key`},
		{base, extends + "tags: !reset {a: b}", "drydock.yaml:2:7: tags: has a value after !reset"},
		{base, extends + "tags: {tier: !reset}", "drydock.yaml:2:14: !reset runs into the next sign"},
		{base, extends + "retire: [!reset ]", "drydock.yaml:2:10: retire[0]: has !reset, which only a key outside any list takes"},
	} {
		t.Chdir(filepath.Dir(synth.Files{"shared/base.yaml": c.base}.Project(t, c.own)))
		_, faults := config.Load("drydock.yaml")
		if err := faults.Err(); err == nil || !strings.HasPrefix(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v\nwant %s", err, c.want)
		}
	}
}
