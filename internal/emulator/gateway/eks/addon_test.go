package eks_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	api "github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/google/jsonschema-go/jsonschema"
)

func TestAddonVersionsAndValues(t *testing.T) {
	const pinned = "v1.20.4-eksbuild.2"
	for _, c := range []struct{ name, version, values, refusal, unjudged string }{
		{name: "coredns", version: "v1.13.2-eksbuild.4", values: "replicaCount: 3"},
		{name: "coredns", version: "v1.8.7-eksbuild.4", refusal: "not offered for Kubernetes 1.35"},
		{name: "coredns", version: "v1.99.0-eksbuild.1", values: `{"any": 1}`, unjudged: "whether EKS offers coredns v1.99.0"},
		{name: "coredns", values: `{"replicaCount": "3"}`, refusal: "$.replicaCount: string found, integer expected"},
		{name: "coredns", values: `{"replicaCount": `, refusal: "neither JSON nor YAML"},
		{name: "vpc-cni", values: `{"enableNetworkPolicy": "true", "env": {"WARM_IP_TARGET": "1"}}`},
		{name: "vpc-cni", values: `{}`},
		{name: "vpc-cni", values: `{"env": {"WARM_IP_TARGET": 1}}`, refusal: "$.env.WARM_IP_TARGET: integer found, string expected"},
		{name: "vpc-cni", values: `{"eniConfig": {"create": true}}`, refusal: "$.eniConfig.region: is missing"},
		{name: "vpc-cni", values: `{"VpcCni": {}}`, refusal: "$.VpcCni: is not defined in the schema"},
		{name: "vpc-cni", values: `{"Env": {}}`, refusal: "$.Env: is not defined in the schema"},
		{name: "vpc-cni", values: `{"newer": 1}`, unjudged: "the value $.newer of vpc-cni"},
		{name: "vpc-cni", version: pinned, values: `{"newer": 1}`, refusal: "$.newer: is not defined in the schema"},
		{name: "vendor_product", values: `{"any": 1}`, unjudged: "whether EKS offers vendor_product"},
	} {
		t.Run(c.name+c.version+c.values, func(t *testing.T) {
			client, rest := withCluster(t)
			says(t, failure(client.CreateAddon(t.Context(), &api.CreateAddonInput{ClusterName: demo, AddonName: &c.name, AddonVersion: &c.version, ConfigurationValues: &c.values})), c.refusal)
			if entries := rest.ledger.Entries(); !strings.Contains(fmt.Sprint(entries), c.unjudged) || c.unjudged == "" && len(entries) > 0 {
				t.Errorf("not judged: %v; want %q", entries, c.unjudged)
			}
		})
	}
}

func TestTheCNIMovesOneMinorVersionAtATime(t *testing.T) {
	client, _ := withCluster(t)
	ok(client.CreateAddon(t.Context(), &api.CreateAddonInput{ClusterName: demo, AddonName: new("vpc-cni"), AddonVersion: new("v1.20.4-eksbuild.2")}))
	update := func(version string) error {
		return failure(client.UpdateAddon(t.Context(), &api.UpdateAddonInput{ClusterName: demo, AddonName: new("vpc-cni"), AddonVersion: &version}))
	}
	says(t, update("v1.22.4-eksbuild.3"), "1 minor version at a time")
	says(t, update("v1.21.1-eksbuild.1"), "")
	says(t, update("v1.22.4-eksbuild.3"), "")
}

func TestTheCatalogueIsDescribed(t *testing.T) {
	client, _ := withCluster(t)
	ctx := t.Context()
	defaults := func(name, kubernetes string) (found []string) {
		for _, addon := range ok(client.DescribeAddonVersions(ctx, &api.DescribeAddonVersionsInput{AddonName: &name, KubernetesVersion: &kubernetes})).Addons {
			for _, version := range addon.AddonVersions {
				if slices.ContainsFunc(version.Compatibilities, func(c types.Compatibility) bool { return c.DefaultVersion }) {
					found = append(found, *version.AddonVersion)
				}
			}
		}
		return found
	}
	equal(t, "kube-proxy's default follows the cluster", strings.HasPrefix(defaults("kube-proxy", "1.34")[0], "v1.34."), true)
	equal(t, "its default on a cluster newer than the facts", defaults("kube-proxy", "1.99")[0], "v1.99.0-eksbuild.1")
	equal(t, "the number of the CNI's defaults there", len(defaults("vpc-cni", "1.99")), 1)
	equal(t, "the number of an unknown add-on's", len(defaults("ebs", "1.35")), 0)
	equal(t, "every add-on has one", len(defaults("", "1.35")) > 20, true)

	var schema jsonschema.Schema
	text := ok(client.DescribeAddonConfiguration(ctx, &api.DescribeAddonConfigurationInput{AddonName: new("coredns"), AddonVersion: &defaults("coredns", "1.35")[0]})).ConfigurationSchema
	says(t, json.Unmarshal([]byte(*text), &schema), "")
	says(t, ok(schema.Resolve(nil)).Validate(map[string]any{"replicaCount": 2}), "")
	says(t, ok(schema.Resolve(nil)).Validate(map[string]any{"replicas": 2}), "replicas")
}
