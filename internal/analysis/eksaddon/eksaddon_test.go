package eksaddon_test

import (
	"fmt"
	"testing"

	"github.com/drydock/drydock/internal/analysis/eksaddon"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/test/verdict"
)

func TestVersions(t *testing.T) {
	for _, c := range []struct {
		eksaddon.Addon
		want string
	}{
		{eksaddon.Addon{Name: "coredns", Version: "v1.13.2-eksbuild.4", Minor: 35}, ""},
		{eksaddon.Addon{Name: "coredns", Version: "v1.14.9-eksbuild.1", Minor: 35}, ""},
		{eksaddon.Addon{Name: "coredns", Version: "v1.13.2-eksbuild.4", Minor: 50}, ""},
		{eksaddon.Addon{Name: "vendor_agent", Version: "v0.1.0", Minor: 35}, ""},
		{eksaddon.Addon{Name: "coredns", Version: "v1.11.1-eksbuild.8", Minor: 35}, "error older than any"},
		{eksaddon.Addon{Name: "coredns", Version: "v1.8.7-eksbuild.4", Minor: 50}, "error older than any"},
		{eksaddon.Addon{Name: "coredns", Version: "v1.13.2", Minor: 35}, "error -eksbuild"},
		{eksaddon.Addon{Name: "kube-proxy", Version: "v1.35.0-eksbuild.2", Minor: 34}, "error too new"},
		{eksaddon.Addon{Name: "kube-proxy", Version: "v1.38.0-eksbuild.1", Minor: 35}, "error too new"},
		{eksaddon.Addon{Name: "coredns", Version: "v1.35.0-eksbuild.1", Minor: 35}, "warning was not offered"},
	} {
		verdict.Expect(t, fmt.Sprint(c), c.CheckVersion(), c.want)
	}
}

func TestEveryOfferedVersionPasses(t *testing.T) {
	for _, name := range upstream.AddonNames() {
		for _, v := range upstream.AddonVersions(name) {
			addon := eksaddon.Addon{Name: name, Version: v.Version, Minor: v.Minors[0]}
			verdict.Expect(t, fmt.Sprint(addon), addon.CheckVersion(), "")
		}
	}
}

func TestValues(t *testing.T) {
	for _, c := range []struct{ name, version, values, want string }{
		{"vpc-cni", "", `{enableNetworkPolicy: "true", env: {WARM_IP_TARGET: "5"}}`, ""},
		{"coredns", "", `{replicaCount: 3, resources: {limits: {memory: 170Mi}}}`, ""},
		{"vendor_agent", "", `{anything: 1}`, ""},
		{"vpc-cni", "", `{enableNetworkPolicy: true}`, `error quote it, as "true"`},
		{"vpc-cni", "", `{env: {WARM_IP_TARGET: 5}}`, `error quote it, as "5"`},
		{"coredns", "", `{replicaCount: "3"}`, "error remove the quotes"},
		{"coredns", "", `{replica_count: 3}`, "error write replicaCount"},
		{"vpc-cni", "", `{eniConfig: {create: true, subnets: {a: {id: s}}}}`, "error eniConfig.region: is missing"},
		{"coredns", "", `{replicas: 3}`, "warning is not a known key"},
		{"coredns", "v1.13.2-eksbuild.4", `{replicas: 3}`, "error is not a known key"},
		{"vpc-cni", "", `{WARM_IP_TARGET: "5"}`, "warning it belongs at env.WARM_IP_TARGET"},
		{"aws-ebs-csi-driver", "", `{replicaCount: 3}`, "warning controller.replicaCount"},
		{"vpc-cni", "", `{env: {ENABLE_POD_ENI: "yes"}}`, "warning not true or false"},
	} {
		addon := eksaddon.Addon{Name: c.name, Version: c.version, Minor: 35}
		verdict.Expect(t, fmt.Sprint(c), addon.CheckValues(verdict.YAML(t, c.values)), c.want)
	}
}

func TestPodSettings(t *testing.T) {
	for values, want := range map[string]string{
		`{tolerations: [{key: a, value: "true", effect: NoSchedule}, {operator: Exists}], resources: {requests: {cpu: 100m}, limits: {cpu: "1"}}}`: "",
		`{tolerations: [{key: a, operator: NoSchedule}]}`:                 "error tolerations[0].operator",
		`{controller: {tolerations: [{key: a, effect: NO_SCHEDULE}]}}`:    `error did you mean "NoSchedule"?`,
		`{tolerations: [{key: a, value: true}]}`:                          "error quote it",
		`{tolerations: [{key: a, value: b, operator: Exists}]}`:           "error use Equal",
		`{node: {resources: {limits: {memory: 256MB}}}}`:                  "error node.resources.limits.memory",
		`{resources: {requests: {memory: 1Gi}, limits: {memory: 512Mi}}}`: "error above its limit",
	} {
		verdict.Expect(t, values, eksaddon.CheckPodSettings(verdict.YAML(t, values)), want)
	}
}
