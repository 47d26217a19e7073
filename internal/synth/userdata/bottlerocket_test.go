package userdata

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pelletier/go-toml/v2"
)

func TestBottlerocket(t *testing.T) {
	for name, test := range map[string]struct {
		node Node
		want string
	}{
		"nothing to say": {Node{}, ""},
		"managed":        {Node{MaxPods: 58}, "settings.kubernetes.max-pods = 58"},
		"self-managed": {Node{Join: exampleJoin(), DrainsItself: true, Extra: `
			settings.motd = "it's \"${x}\"\n\\ é"
			settings.kubernetes.node-labels."a.b/c" = "d"`}, `
			settings.motd = "it's \"${x}\"\n\\ é"
			[settings.kubernetes]
			cluster-name = "demo"
			api-server = "https://api.example"
			cluster-certificate = "Q0E="
			cluster-dns-ip = "172.20.0.10"
			shutdown-grace-period = "150s"
			shutdown-grace-period-for-critical-pods = "30s"
			node-labels = { team = "ml", "example.com/spot" = "true", "a.b/c" = "d" }
			node-taints = { gpu = ["yes:NoSchedule", ":NoExecute"] }`},
		"the user's grace period": {
			Node{DrainsItself: true, Extra: `settings.kubernetes.shutdown-grace-period = "20s"`},
			`settings.kubernetes.shutdown-grace-period = "20s"`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			text, problem := Bottlerocket(test.node)
			if problem != nil || (text == "") != (test.want == "") {
				t.Fatalf("got %q, %v", text, problem)
			}
			var got, want table
			if err := toml.Unmarshal([]byte(text), &got); err != nil {
				t.Fatal(err)
			}
			if err := toml.Unmarshal([]byte(test.want), &want); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestBottlerocketKeepsTokensWhole(t *testing.T) {
	if text, _ := Bottlerocket(Node{Join: &Join{Endpoint: token}}); !strings.Contains(text, "api-server = '"+token+"'\n") {
		t.Errorf("got %s", text)
	}
}

func TestBottlerocketRefuses(t *testing.T) {
	for extra, want := range map[string]string{
		"#!/bin/sh\n":                      "is a script",
		"echo hello":                       "is not TOML",
		"[kubernetes]":                     "outside [settings]",
		"settings = 1":                     "outside [settings]",
		"settings.kubernetes = 1":          "sets settings.kubernetes,",
		"settings.kubernetes.max-pods = 9": "sets settings.kubernetes.max-pods,",
		"settings.kubernetes.cluster-name = 'other'":  "sets settings.kubernetes.cluster-name,",
		"settings.kubernetes.node-labels.team = 'qa'": "sets settings.kubernetes.node-labels.team,",
	} {
		if _, problem := Bottlerocket(Node{Join: exampleJoin(), MaxPods: 58, Extra: extra}); problem == nil || !strings.Contains(problem.What, want) {
			t.Errorf("%q: got %v, want %q", extra, problem, want)
		}
	}
}
