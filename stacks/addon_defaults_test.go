package stacks_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

const smallPlatform = smallCluster + "nodeGroups: {a: {instanceTypes: [m7i.large], min: 2, max: 4}}\n"

func TestPodsWaitUntilTheirAssociationWorks(t *testing.T) {
	addons := synth.Example(t, "03-istio").Stack("addons")
	const pause = "terraform_data.cluster-autoscaler_association-settles_*"
	addons.RequireOrder("aws_eks_pod_identity_association.cluster-autoscaler_*", pause)
	addons.RequireOrder(pause, "helm_release.cluster-autoscaler_*")
	addons.Expect(pause, map[string]string{"provisioner.0.local-exec.command": "sleep 15"})
}

func TestTheBalancerControllerKeepsItsCertificate(t *testing.T) {
	requireContains(t, valuesOf(synth.Example(t, "03-istio").Stack("addons"), "load-balancer-controller"), "keepTLSSecret: true")
}

func TestAnAddonWithoutValuesClearsThem(t *testing.T) {
	synth.Example(t, "03-istio").Stack("cluster").Expect("aws_eks_addon.eks_kube-proxy_*", map[string]string{"configuration_values": "{}"})
}

func TestCloudWatchRunsOnSystemNodesAndInjectsNothing(t *testing.T) {
	const tolerations = `"tolerations":[{"key":"CriticalAddonsOnly","operator":"Exists"}]`
	oldest := regexp.MustCompile(`"1\.\d+"`).ReplaceAllString(smallPlatform, `"1.30"`) // which still has the old versions
	for options, want := range map[string]string{
		"": `{"manager":{"applicationSignals":{"autoMonitor":{"monitorAllServices":false}},` + tolerations + "}}",
		"values: {manager: {applicationSignals: {autoMonitor: {monitorAllServices: true}}}}": `{"manager":{"applicationSignals":{"autoMonitor":{"monitorAllServices":true}},` + tolerations + "}}",
		"version: v4.1.0-eksbuild.1": `{"manager":{` + tolerations + "}}",
		"version: v3.3.0-eksbuild.1": "{}",
	} {
		addons := synth.Platform(t, oldest+"addons: {cloudWatch: {"+options+"}}").Stack("addons")
		if got := strings.Join(strings.Fields(addons.One("aws_eks_addon.eks_amazon-*").At("configuration_values").Text()), ""); got != want {
			t.Errorf("with {%s} the values are %s, want %s", options, got, want)
		}
	}
}
