package yamlfile

import (
	"slices"
	"testing"

	"github.com/drydock/drydock/fault"
)

func TestLocate(t *testing.T) {
	got, doc, faults := read[platform](file, []byte(`# A comment.
network:
  zones: only
  ports: [80, http, 443]
cluster:
  vresion: 1.36
groups:
  good:
    min: 3
  bad: [a]
  empty:
tags: {a.b/c: d}
`))
	if !slices.Equal(got.Network.Ports, []int{80, 0, 443}) || got.Groups["good"].Min != 3 || len(got.Groups) != 3 {
		t.Errorf("the value is not filled around the faults: %+v", got)
	}

	for _, path := range []fault.Path{
		{"tags", "a.b/c"},
		{"name"},
		{"network", "zones", fault.Index(0)},
		{"network", "ports", fault.Index(2)},
		{"groups", "good"},
		{"groups", "good", "min"},
		{"groups", "good", "max"},
		{"groups", "empty", "min"},
		// These three are echoes.
		{"network", "ports", fault.Index(1)},
		{"cluster", "version"},
		{"groups", "bad", "min"},
	} {
		faults.Add(path, "", "is invalid", "correct it")
	}
	checkFaults(t, doc.Locate(faults),
		"2:1: name: is invalid",
		"3:10: network.zones[0]: is invalid",
		`4:15: network.ports[1]: "http" is not a whole number`,
		"4:21: network.ports[2]: is invalid",
		`6:3: cluster.vresion: "vresion" is not a known key`,
		"8:3: groups.good: is invalid",
		"8:3: groups.good.max: is invalid",
		"9:10: groups.good.min: is invalid",
		"10:8: groups.bad: is a list, not a section",
		"11:3: groups.empty.min: is invalid",
		`12:15: tags["a.b/c"]: is invalid`,
	)
}
