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
	unknown := synth.Platform(t, smallPlatform+"addons: {eks: {kubecost_kubecost: {}}}").Stack("addons")
	unknown.Expect("aws_eks_addon.eks_kubecost*", map[string]string{"configuration_values": "null"})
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

func TestInsightsLogsExpireAndAreTakenOver(t *testing.T) {
	addons := synth.Example(t, "03-istio").Stack("addons")
	for _, kind := range []string{"application", "dataplane", "host", "performance"} {
		group, name := "aws_cloudwatch_log_group.*_logs-"+kind+"_*", "/aws/containerinsights/mesh/"+kind
		addons.Expect(group, map[string]string{"name": name, "retention_in_days": "1"})
		addons.RequireOrder(group, "aws_eks_addon.eks_amazon-*")
		requireContains(t, addons.At("import").JSON(), `name == \"`+name, addons.One(group).Address)
	}
}

func TestTheControlPlanesLogsGoLast(t *testing.T) {
	synth.Example(t, "03-istio").Stack("cluster").RequireOrder("aws_cloudwatch_log_group.*", "terraform_data.eks_sweep_*")
}

func TestSidecarsDoNotStopScaleDown(t *testing.T) {
	for istio, want := range map[string]bool{"istio: {}": true, "istio: {mode: ambient}": false, "": false} {
		values := valuesOf(synth.Platform(t, smallPlatform+"addons: {clusterAutoscaler: {}, "+istio+"}").Stack("addons"), "cluster-autoscaler")
		if strings.Contains(values, "skip-nodes-with-local-storage: false") != want {
			t.Errorf("with {%s} the values are\n%s", istio, values)
		}
	}
}

func TestIstioOutlivesANodeAndKeepsAnInternalGatewayInside(t *testing.T) {
	istio := func(options string) (istiod, gateway string) {
		addons := synth.Platform(t, smallPlatform+"addons: {istio: {"+options+"}}").Stack("addons")
		return valuesOf(addons, "istio_istiod"), strings.Join(strings.Fields(valuesOf(addons, "istio_gateway")), " ")
	}
	istiod, gateway := istio("gateway: internal")
	requireContains(t, istiod, "autoscaleMin: 2")
	requireContains(t, gateway, "minReplicas: 2", `loadBalancerSourceRanges: - "10.0.0.0/16"`)
	istiod, gateway = istio("gateway: public, values: {istiod: {autoscaleMax: 1}, gateway: {autoscaling: {maxReplicas: 1}}}")
	if strings.Contains(istiod, "autoscaleMin") || strings.Contains(gateway, "minReplicas") || strings.Contains(gateway, "SourceRanges") {
		t.Errorf("got\n%s\n%s", istiod, gateway)
	}
}

func TestTheEbsDriverOutlivesItsVolumes(t *testing.T) {
	addons := synth.Example(t, "03-istio").Stack("addons")
	const wait = "terraform_data.ebs-csi_wait_*"
	addons.RequireOrder("aws_eks_addon.ebs-csi_*", wait)
	addons.RequireOrder(wait, "helm_release.charts_*")
	requireContains(t, addons.One(wait).JSON(), "wait-for-volumes")
	retired := synth.Platform(t, smallCluster+"retire: [addons]").Stack("addons")
	requireContains(t, retired.At("removed").JSON(), addons.One(wait).Address, "wait-for-volumes")
}

func TestHelmIgnoresTheUsersRepositories(t *testing.T) {
	helm := synth.Example(t, "03-istio").Stack("addons").At("provider", "helm", "0")
	requireContains(t, helm.At("repository_config_path").Text(), ".terraform/helm/")
	requireContains(t, helm.At("repository_cache").Text(), ".terraform/helm/")
}
