package stacks_test

import (
	"strings"
	"testing"

	"github.com/drydock/drydock/test/synth"
)

func valuesOf(stack synth.Stack, release string) string {
	return stack.One("helm_release."+release+"_release_*").At("values", "0").Text()
}

func TestBuiltInChartsArePinnedAndOrdered(t *testing.T) {
	addons := variant(t, "03-istio", "", "gateway: public", "gateway: public\n    mode: ambient", "  ebsCsi: {}", "  ebsCsi: {}\n  snapshotController:").Stack("addons")
	addons.RequireOrder("aws_eks_addon.coredns_*", "helm_release.*")
	for _, makesServices := range []string{"helm_release.istio_*", "helm_release.cluster-autoscaler_*", "helm_release.charts_*", "aws_eks_addon.eks_*"} {
		addons.RequireOrder("helm_release.load-balancer-controller_*", makesServices)
	}
	addons.RequireOrder("aws_eks_addon.eks_snapshot-controller_*", "aws_eks_addon.ebs-csi_*")
	chain := []string{"kubernetes_namespace_v1.istio_system_*"}
	for _, chart := range []string{"base", "istiod", "cni", "ztunnel", "gateway"} {
		release := "helm_release.istio_" + chart + "_*"
		addons.Expect(release, map[string]string{"version": "1.31.3", "repository": "https://blob.istio.io/istio-release/charts", "wait": "true"})
		chain = append(chain, release)
	}
	chain = append(chain, "helm_release.charts_telemetry_*")
	for i := 1; i < len(chain); i++ {
		addons.RequireOrder(chain[i-1], chain[i])
	}
	addons.Expect("kubernetes_labels.namespaces_default_*", map[string]string{"metadata.name": "default", "labels": `{"istio.io/dataplane-mode":"ambient"}`})
}

func TestControllersTakeTheirAccountFromOneValue(t *testing.T) {
	for construct, account := range map[string]string{"load-balancer-controller": "aws-load-balancer-controller", "cluster-autoscaler": "cluster-autoscaler"} {
		addons := synth.Example(t, "03-istio").Stack("addons")
		role, release := addons.One("aws_iam_role."+construct+"_*"), "helm_release."+construct+"_*"
		addons.Expect("aws_eks_pod_identity_association."+construct+"_*", map[string]string{
			"namespace": "kube-system", "service_account": account, "role_arn": "${" + role.Address + ".arn}",
		})
		addons.Expect(release, map[string]string{"namespace": "kube-system"})
		requireContains(t, role.At("assume_role_policy").Text(), `"`+account+`"`)
		requireContains(t, valuesOf(addons, construct), `name: "`+account+`"`, `egion: "ap-northeast-2"`)
		addons.RequireOrder("aws_eks_pod_identity_association."+construct+"_*", release)
		addons.RequireOrder("aws_iam_role_policy."+construct+"_*", release)
	}
	output := variant(t, "03-istio", "", "loadBalancerController: {}", "loadBalancerController: {binding: irsa}")
	requireCount(t, output.Stack("cluster"), "aws_iam_openid_connect_provider.*", 1)
	addons := output.Stack("addons")
	requireCount(t, addons, "aws_eks_pod_identity_association.load-balancer*", 0)
	requireContains(t, valuesOf(addons, "load-balancer-controller"), "eks.amazonaws.com/role-arn", "outputs.vpc_id")
}

func TestControlPlaneReachesWebhooks(t *testing.T) {
	cluster := synth.Example(t, "03-istio").Stack("cluster")
	rule := cluster.One("aws_vpc_security_group_ingress_rule.eks_nodes_high-ports-*")
	cluster.Expect(rule.Address, map[string]string{ // which covers 9443, 10250, 10251 and 15017
		"from_port": "1025", "to_port": "65535",
		"referenced_security_group_id": "${" + cluster.One("aws_security_group.eks_control-plane_*").Address + ".id}",
	})
}

func TestOnlyAutoscaledGroupsIgnoreTheirSize(t *testing.T) {
	nodes := variant(t, "03-istio", "", "nodeGroups:\n", "nodeGroups:\n  fixed: {instanceTypes: [m7i.large], min: 2}\n").Stack("nodes")
	nodes.Expect("aws_eks_node_group.managed_fixed_*", map[string]string{"lifecycle.ignore_changes": "null"})
	nodes.Expect("aws_eks_node_group.managed_default_*", map[string]string{"lifecycle.ignore_changes": `["scaling_config[0].desired_size"]`})
	nodes.Expect("aws_autoscaling_group.*", map[string]string{"lifecycle.ignore_changes": `["desired_capacity"]`})
	requireContains(t, nodes.One("aws_autoscaling_group.*").At("tag").JSON(),
		`"k8s.io/cluster-autoscaler/enabled"`, `"k8s.io/cluster-autoscaler/mesh"`,
		`node-template/label/workload","propagate_at_launch":false,"value":"batch"`,
		`node-template/taint/workload","propagate_at_launch":false,"value":"batch:NoSchedule"`)

	managed := variant(t, "03-istio", "", "    selfManaged: true\n", "").Stack("nodes")
	managed.Expect("aws_autoscaling_group_tag.managed_batch_tag-taint*", map[string]string{
		"tag.key": "k8s.io/cluster-autoscaler/node-template/taint/workload", "tag.value": "batch:NoSchedule",
	})

	unscaled := variant(t, "03-istio", "", "  clusterAutoscaler: {}\n", "").Stack("nodes")
	if strings.Contains(unscaled.JSON(), "cluster-autoscaler") || strings.Contains(unscaled.At("resource", "aws_autoscaling_group").JSON(), "ignore_changes") {
		t.Error("groups are handed to an autoscaler that is not there")
	}
}

func TestInjectionLabelJoinsThoseOfOurOwnNamespace(t *testing.T) {
	addons := variant(t, "03-istio", "namespaces: {web: {labels: {team: a}}}", "[default]", "[default, web]").Stack("addons")
	addons.Expect("kubernetes_namespace_v1.namespaces_web_*", map[string]string{
		"metadata.labels": "null", "lifecycle.ignore_changes": `["metadata[0].labels","metadata[0].annotations"]`, // which others write too
	})
	addons.Expect("kubernetes_labels.namespaces_web_*", map[string]string{"labels": `{"istio-injection":"enabled","team":"a"}`})
	addons.Expect("kubernetes_labels.namespaces_default_*", map[string]string{"metadata.name": "default", "labels": `{"istio-injection":"enabled"}`})
}

func TestGatewayKinds(t *testing.T) {
	const prefix = "service.beta.kubernetes.io/aws-load-balancer-"
	gateway := func(oldAndNew ...string) string {
		return valuesOf(variant(t, "03-istio", "", oldAndNew...).Stack("addons"), "istio_gateway")
	}
	requireContains(t, gateway(), prefix+`scheme: "internet-facing"`, prefix+`type: "external"`)
	requireContains(t, gateway("gateway: public", "gateway: internal"), prefix+`scheme: "internal"`)
	requireContains(t, gateway("gateway: public", "gateway: internal", "  loadBalancerController: {}\n", ""), prefix+`type: "nlb"`, prefix+`internal: "true"`)
	requireCount(t, variant(t, "03-istio", "", "gateway: public", "gateway: none").Stack("addons"), "*istio_gateway*", 0)
}

func TestMirrorAndOverrides(t *testing.T) {
	output := variant(t, "03-istio", "imageMirror: registry.example/all", "network:\n", "network:\n  nat: none\n",
		"clusterAutoscaler: {}", "clusterAutoscaler: {version: 9.60.0, repository: oci://charts.example, imageRegistry: registry.example/own, values: {extraArgs: {expander: random}}}")
	addons := output.Stack("addons")
	addons.Expect("helm_release.cluster-autoscaler_*", map[string]string{"version": "9.60.0", "repository": "oci://charts.example"})
	requireContains(t, valuesOf(addons, "cluster-autoscaler"), `"registry.example/own/autoscaling/cluster-autoscaler"`, `expander: "random"`, "balance-similar-node-groups: true")
	requireContains(t, valuesOf(addons, "load-balancer-controller"), `"registry.example/all/eks/aws-load-balancer-controller"`, "enableShield: false")
	requireContains(t, valuesOf(addons, "istio_istiod"), `hub: "registry.example/all/istio"`)
	for _, service := range []string{"elasticloadbalancing", "monitoring", "autoscaling"} {
		requireCount(t, output.Stack("network"), "aws_vpc_endpoint.network_endpoint-"+service+"_*", 1)
	}
}

func TestDevicePluginsFollowTheNodeGroups(t *testing.T) {
	for _, c := range []struct {
		oldAndNew []string
		want      string
	}{
		{nil, "efa nvidia"},
		{[]string{"g6e.12xlarge", "trn1.32xlarge"}, "efa neuron"},
		{[]string{"efa: true", "os: bottlerocket"}, ""}, // whose image has the NVIDIA plugin
		{[]string{"ebsCsi: {}", "nvidiaDevicePlugin: {enabled: false}"}, "efa"},
	} {
		output := variant(t, "06-private", "", c.oldAndNew...)
		var devices []string
		for _, release := range output.Stack("addons").All("helm_release.*") {
			device, _, _ := strings.Cut(strings.TrimPrefix(release.Address, "helm_release."), "-")
			devices = append(devices, device)
			label := map[string]string{"efa": "vpc.amazonaws.com/efa.present", "nvidia": "drydock/nvidia-plugin", "neuron": "aws.amazon.com/neuron.present"}[device]
			requireContains(t, release.At("values", "0").Text(), label, `operator: "Exists"`, "amazonaws.com/mirror/")
			requireContains(t, output.Stack("nodes").One("local.self-managed_gpu_*").Text(), label+"=true")
		}
		if got := strings.Join(devices, " "); got != c.want {
			t.Errorf("%v: got the plugins %q, want %q", c.oldAndNew, got, c.want)
		}
	}
}

func TestChartTakesItsIdentity(t *testing.T) {
	addons := variant(t, "01-eks", "identities: {reader: {namespace: apps, policies: [AmazonS3ReadOnlyAccess]}}", "namespace: apps", "identity: reader").Stack("addons")
	addons.Expect("helm_release.*", map[string]string{"namespace": "apps"})
	requireContains(t, valuesOf(addons, "charts_hello"), `name: "reader"`, "create: false")
	addons.Expect("kubernetes_service_account_v1.*", map[string]string{"metadata.name": "reader", "metadata.namespace": "apps"})
	addons.RequireOrder("kubernetes_namespace_v1.*", "kubernetes_service_account_v1.*")
	for _, earlier := range []string{"kubernetes_service_account_v1.*", "aws_eks_pod_identity_association.*", "aws_iam_role_policy_attachment.identities_*"} {
		addons.RequireOrder(earlier, "helm_release.*")
	}
}

func TestEksAddonsGetTheirRoles(t *testing.T) {
	addons := variant(t, "01-eks", "", "ebsCsi: {}", `efsCsi: {}
  cloudWatch: {}
  metricsServer: {version: v0.8.0-eksbuild.1, values: {replicas: 3}}
  eks: {external-dns: {allow: [{actions: ["route53:List*"], resources: ["*"]}]}}`).Stack("addons")
	for name, account := range map[string]string{"aws-efs-csi-driver": "efs-csi-controller-sa", "amazon-cloudwatch-observability": "cloudwatch-agent", "external-dns": "external-dns"} {
		addons.Expect("aws_eks_addon.eks_"+name+"_*", map[string]string{"addon_name": name, "pod_identity_association.0.service_account": account})
		addons.RequireOrder("aws_iam_role_policy*.eks_"+name+"_*", "aws_eks_addon.eks_"+name+"_*")
	}
	addons.Expect("aws_eks_addon.eks_metrics-server_*", map[string]string{"addon_version": "v0.8.0-eksbuild.1", "configuration_values": "{\n  \"replicas\": 3\n}"})
	requireCount(t, addons, "aws_iam_role.*", 3)
}

func TestPrefixDelegationRaisesThePodLimit(t *testing.T) {
	for instanceType, want := range map[string]string{"t3.small": "maxPods: 110", "t3.nano": "maxPods: 34", "m7i.48xlarge": "maxPods: 250", "t2.small": ""} {
		output := variant(t, "02-self-managed", "addons: {vpcCni: {prefixDelegation: true}}", "t3.small", instanceType)
		requireContains(t, output.Stack("cluster").One("aws_eks_addon.eks_vpc-cni_*").At("configuration_values").Text(), `"ENABLE_PREFIX_DELEGATION": "true"`)
		if userData := output.Stack("nodes").One("local.*").Text(); !strings.Contains(userData, want) || want == "" && strings.Contains(userData, "maxPods") {
			t.Errorf("%s: want %q in\n%s", instanceType, want, userData)
		}
	}
}
