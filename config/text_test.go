package config_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/synth/yamltext"
	"github.com/drydock/drydock/test/synth"
)

// values returns a charts section whose one chart has the given lines as its values.
func values(lines string) []string {
	return sections("charts:\n  a:\n    chart: ./charts/hello\n    values:\n      " + strings.ReplaceAll(lines, "\n", "\n      "))
}

func userData(text string) []string {
	return sections("nodeGroups:\n  a:\n    instanceTypes: [m7i.large]\n    min: 1\n    userData: " + strings.ReplaceAll(text, "\n", "\n      "))
}

// asHelmReads uses the library that Helm and its provider read values with.
func asHelmReads(t *testing.T, text string) string {
	t.Helper()
	var tree map[string]any
	synth.Must(t, yaml.Unmarshal([]byte(text), &tree))
	encoded, err := json.Marshal(tree)
	synth.Must(t, err)
	return string(encoded)
}

func TestValuesArriveAsHelmReadsThem(t *testing.T) {
	for _, text := range []string{
		"a: [0644, 0o17, 089, 0x1F, 0b11, 1_000, 1_0.5, +1, .5, 1., 1.30, 1e3, 1234e56, 1e999, -0.0, -0x1F, 012345678901]",
		"a: [1000000, 9007199254740993, 12345678901234567890, 123456789012345678901234567890, 0.0000001]",
		"a: [y, N, yes, NO, On, off, True, tRUE, ~, Null, nULL, '', =, 1:30, 190:20:30.15]",
		"a: [2026-01-02, 2026-01-02 10:00:00, 2026-01-02T10:00:00Z, !!timestamp 2026-01-02, 1.2.3, ---, -]",
		`a: [!!float 1, !!int "3", !!str 1.30, !!bool "yes", "0644", 'NO']`,
		"on: {n: 1, 1.30: 2, 0x1F: 3, 1e3: 4, 2026-01-02: 5, 'off': 6, 80: 7, !!str yes: 8}",
		"a: &a {p: 2, q: 2}\nb: {p: 1, <<: *a, q: 1}\nc: &c {p: 3, <<: [*a, {p: 4}]}\nd: {<<: *c}",
	} {
		platform, faults := config.Load(synth.Project(t, edited(values(text)...)))
		synth.Must(t, faults.Err())
		if got, want := asHelmReads(t, yamltext.Must(platform.Charts["a"].Values)), asHelmReads(t, text); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}

func TestValuesThatLoseWhatWasTyped(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"a final zero":  {values("tag: 1.30"), `charts.a.values.tag: "1.30" is read as 1.3...in quotes`},
		"an exponent":   {values("sha: 1234e56"), `charts.a.values.sha: "1234e56" is read as 1.234e+59`},
		"octal":         {values("modes: [0644]"), `charts.a.values.modes[0]: "0644" is read as 420`},
		"a country":     {values("country: NO"), `charts.a.values.country: "NO" is read as false`},
		"many digits":   {values("big: 12345678901234567890"), `charts.a.values.big: ...is read as 12345678901234567000`},
		"a long id":     {values("accountId: 123456789012"), `charts.a.values.accountId: ...1.23456789012e+11`},
		"a key":         {values("hooks: {on: push}"), `charts.a.values.hooks.on: "on" is read as the key true`},
		"a late merge":  {values("b: {p: 1, <<: {p: 2}}"), `charts.a.values.b.p: ...move the <<`},
		"a secret":      {values("password: 012345"), `charts.a.values.password: is not read as text`},
		"an add-on's":   {sections("addons: {coredns: {values: {a: 1.0}}}"), `addons.coredns.values.a: "1.0" is read as 1,`},
		"a hidden mark": {values("host: a\u200bb"), `charts.a.values.host: ...U+200B`},
		"in a file":     {values("app.conf: |\n  name = “x”"), `charts.a.values["app.conf"]: ...curly quote`},
	}, true)
}

func TestTextThatWouldNotArrive(t *testing.T) {
	const folded = "...joins...|"
	requireOneFault(t, map[string]faultCase{
		"infinity":              {values("a: .inf"), `charts.a.values.a: ".inf" ...Helm refuses`},
		"a null key":            {values("~: 1"), `charts.a.values["~"]: ...Helm refuses`},
		"keys that coincide":    {values("a: {'true': 1, yes: 2}"), `charts.a.values.a.yes: ...given already`},
		"folded user data":      {userData(">\n#!/bin/bash\necho one\necho two"), "nodeGroups.a.userData: " + folded},
		"after a blank line":    {userData(">\n#!/bin/bash\n\nprepare\nlaunch"), "nodeGroups.a.userData: " + folded},
		"in double quotes":      {userData("\"#!/bin/bash\necho one\""), "nodeGroups.a.userData: " + folded},
		"in single quotes":      {userData("&s '#cloud-config\nruncmd: [a]'"), "nodeGroups.a.userData: " + folded},
		"with an escape":        {userData("\"#!/bin/bash\nprintf 'a\\n'\""), "nodeGroups.a.userData: " + folded},
		"by its first line":     {values("boot: >\n  cd /app\n  serve"), "charts.a.values.boot: " + folded},
		"a plain script":        {values("init:\n  mkdir /data\n  chown 1000 /data"), "charts.a.values.init: " + folded},
		"a script by its key":   {values("preStopScript: >-\n  drain\n  leave"), "charts.a.values.preStopScript: " + folded},
		"in a list":             {values("args:\n  - -c\n  - >\n    migrate\n    serve"), "charts.a.values.args[1]: " + folded},
		"a certificate":         {values("ca: >\n  -----BEGIN CERTIFICATE-----\n  MIIB\n  -----END CERTIFICATE-----"), "charts.a.values.ca: " + folded},
		"settings":              {values("extra: >\n  a = 1\n  b = 2"), "charts.a.values.extra: " + folded},
		"YAML":                  {values("extra: >\n  a: 1\n  b: 2"), "charts.a.values.extra: " + folded},
		"a backslash":           {values("extra: >\n  serve \\\n  --fast"), "charts.a.values.extra: " + folded},
		"keys":                  {values("authorized: >\n  ssh-rsa AAAA a\n  ssh-rsa BBBB b"), "charts.a.values.authorized: " + folded},
		"curly quotes":          {values("tag: “1.30”"), `charts.a.values.tag: ...curly quotes`},
		"in a tag":              {sections("tags: {team: ‘ml’}"), `tags.team: ...curly quotes`},
		"around a key":          {values("“tag”: a"), `charts.a.values["“tag”"]: ...curly quotes`},
		"a no-break space":      {values("replicas: 2\u00a0"), `charts.a.values.replicas: ...no-break space`},
		"as indentation":        {values("image:\n\u00a0\u00a0name: x"), `charts.a.values[...no-break space`},
		"after a colon":         {values("image:\n  name:\u00a0x"), `charts.a.values.image: ...no-break space`},
		"in a typed option":     {sections("region: us-west-2\u200b"), `region: ...U+200B`},
		"closed by a curly one": {values("tag: \"1.30”"), `a straight quote is closed by a curly one`},
		"a dash for a flag":     {values("args: [–verbose]"), `charts.a.values.args[0]: ...long dash`},
		"in a script":           {userData("|\n#!/bin/bash\necho “one” >/etc/motd"), `nodeGroups.a.userData: ...curly quote`},
	}, false)
}

func TestProseAndWrappedCommandsAreWritable(t *testing.T) {
	for _, text := range [][]string{
		values("description: >\n  This chart is ours. If it fails,\n  echo the error to the team, and\n  set a reminder."),
		values("motd:\n  Welcome to the cluster\n  of the research team"),
		values("command: >-\n  python train.py\n  --epochs 3 &&\n  echo done"),
		values("command: >-\n  docker run\n  -v a:b\n  example/image\n  --help"),
		values("expr: >-\n  sum(rate(a[5m]))\n  / sum(rate(b[5m]))"),
		values("a: it’s “fine” here\nb: \"“quoted”\"\nc: “Hello”, she said\nd: \"Bonjour\u00a0!\"\ne: a – b\nf: 👩\u200d💻"),
		values("a: [1, -2.5, 1000000, true, False, 1.2.3, '1.30', !!float 1.0]"),
		userData("\"#!/bin/bash\\necho one\ntwo\\n\""),
		userData("|\n#!/bin/bash\n# “notes”\necho \"it’s “fine”\""),
	} {
		if _, faults := config.Load(synth.Project(t, edited(text...))); len(withoutAgedVersion(faults)) > 0 {
			t.Errorf("%s\n%q", text, faults)
		}
	}
}

func TestHugeTextIsNotEchoed(t *testing.T) {
	huge := strings.Repeat("k", 300_000)
	for name, section := range map[string]string{
		"a key":        "? " + huge + "\n: 1",
		"a name":       "nodeGroups:\n  ? " + huge + "\n  : {instanceTypes: [m7i.large], min: 1}",
		"in a problem": "name: !" + huge + " a",
		"in a remedy":  "charts:\n  ? " + huge + "\n  : {chart: ./charts/hello}\n  b: {chart: ./charts/hello, after: [c]}",
	} {
		_, faults := config.Load(synth.Project(t, edited(section)))
		if err := faults.Err(); err == nil || len(err.Error()) > 3000 {
			t.Errorf("%s: the error has %d bytes", name, len(fmt.Sprint(err)))
		}
	}
}

func TestLongListsTakeLittleTime(t *testing.T) {
	charts, names := "charts:\n", []string{}
	for i := range 30 {
		charts += fmt.Sprintf("  c%d: {chart: ./charts/hello, after: [%s]}\n", i, strings.Join(names, ", "))
		names = append(names, fmt.Sprint("c", i))
	}
	for i := range 100_000 {
		names = append(names, fmt.Sprint("x", i))
	}
	network := "network: {zones: [us-west-2a, us-west-2b], endpoints: [" + strings.Join(names, ",") + "]}"
	file, began := synth.Project(t, edited("lustre: {}", charts, network)), time.Now()
	platform, faults := config.Load(file)
	synth.Must(t, faults.Err())
	if stack := platform.Resolve().Charts[29].Stack; stack != stackgraph.Addons || time.Since(began) > 10*time.Second {
		t.Errorf("got %s after %s", stack, time.Since(began))
	}
}
