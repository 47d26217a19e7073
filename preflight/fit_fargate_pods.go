package preflight

import (
	"path"
	"slices"
	"strings"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/analysis/manifests"
	"github.com/drydock/drydock/internal/analysis/topology"
)

var fargatePodRules = []Rule{
	{
		ID: "fargate-pods", Summary: "Pods on Fargate need Pod Identity, a DaemonSet, EBS, their host, or the kubelet's port.",
		read: readFargatePods, scope: ofType(fargateType, "selector"),
		Consequence: "The pods stay Pending or get no credentials, or their webhook answers with the kubelet's certificate.",
		Remedy:      "Use IRSA, move the webhook, or keep those pods out of the profile's selectors and give them a node.",
	},
	{
		ID: "fargate-logs", Severity: Warning, Summary: "Fargate's log router has settings that it does not read, or no right to write.",
		check: checkFargateLogs, scope: ofType(fargateType, "pod_execution_role_arn"),
		Consequence: "The pods run, and their output is lost.",
		Remedy:      "Put aws-logging in the namespace aws-observability with its label, and let the pod execution role write the logs.",
	},
}

// profileOf returns the first profile that surely takes a pod with these labels, or nil.
func profileOf(c *cluster, namespace string, labels map[string]string) *block {
	matches := func(pattern value, text string) bool {
		same, _ := path.Match(pattern.Text(), text) // a malformed pattern matches nothing
		return same && pattern.Known()
	}
	for _, profile := range c.FargateProfiles() {
		for _, selector := range profile.Get("selector").Items() {
			wanted := selector.Get("labels")
			differs := func(key string) bool { return labels[key] == "" || !matches(wanted.Get(key), labels[key]) }
			if matches(selector.Get("namespace"), namespace) && !wanted.WhollyUnknown() && !slices.ContainsFunc(wanted.Keys(), differs) {
				return profile
			}
		}
	}
	return nil
}

func onlyFargate(p *platform, c *cluster) bool {
	return len(c.FargateProfiles()) > 0 && len(c.Fleets) == 0 && p.KnowsItsFirstNodes(c) && c.Release(karpenterChart) == nil && !c.Imported
}

func readFargatePods(s *subject, report faultReporter) {
	eachInstalled(s.platform, func(c *cluster, i installed) { report(i.at, i.faultsOnFargate(s.platform, c)) })
	for _, chart := range s.charts() {
		var faults fault.List
		for _, pod := range chart.Pods {
			faults = append(faults, podFaultsOnFargate(s.platform, chart.Cluster, pod)...)
		}
		report(chart.Block, faults)
	}
}

func (i installed) faultsOnFargate(p *platform, c *cluster) (faults fault.List) {
	const kubeletPort = 10250
	if onlyFargate(p, c) && i.Pods.PerNode > 0 && i.Pods.Replicas > 0 {
		faults.Warn(nil, "", i.name+" needs its DaemonSet, and the cluster has only Fargate, which runs none and mounts no EBS volume",
			"add a node group, or remove it")
	}
	profile := profileOf(c, namespaceName(i.namespace()), nil)
	if profile == nil || i.release == nil && i.Namespace == "" {
		return faults
	}
	byPodIdentity := func(b binding) bool {
		return !b.irsa && (b.at == i.at || i.isController() && b.is(i.release.Namespace(), i.accountName()) == topology.Yes)
	}
	if i.Pods.Replicas > 0 && slices.ContainsFunc(bindingsIn(p, c), byPodIdentity) {
		faults.Add(nil, "", i.name+" gets its role by Pod Identity, which Fargate lacks, and "+profile.Path()+" takes its pods",
			"bind the role by IRSA")
	}
	isSet := func(key string) bool { return !i.value(key).Absent() }
	if i.release != nil && i.WebhookPort == kubeletPort && !slices.ContainsFunc(webhookKeys, isSet) {
		faults.Add(nil, "", "the webhook of "+i.name+" listens on 10250, which on Fargate is the kubelet's",
			"move it in the chart's values: webhook.port for external-secrets, webhook.securePort for cert-manager")
	}
	return faults
}

func podFaultsOnFargate(p *platform, c *cluster, pod manifests.Pod) (faults fault.List) {
	switch profile := profileOf(c, pod.Namespace, pod.Labels); {
	case pod.EveryNode:
		if onlyFargate(p, c) {
			faults.Warn(nil, "", pod.Owner+" gets no pod, since the cluster has only Fargate", "run it as a sidecar, or add a node group")
		}
	case profile != nil && pod.NeedsHost != "":
		faults.Add(nil, "", "the pods of "+pod.Owner+" ask for "+pod.NeedsHost+", which Fargate refuses, and "+profile.Path()+" takes them",
			"change the chart's values, or keep them out of the profile's selectors")
	case profile == nil && onlyFargate(p, c):
		faults.Warn(nil, "", "no Fargate profile selects the pods of "+pod.Owner+", and the cluster has no nodes",
			"add a selector for the namespace "+pod.Namespace)
	}
	return faults
}

func checkFargateLogs(p *platform, report reporter) {
	const name, longest = "aws-observability", 5300
	for _, b := range p.Of("kubernetes_config_map_v1", "kubernetes_config_map") {
		c, data := p.ClusterOf(b), b.Get("data")
		if c == nil || len(c.FargateProfiles()) == 0 || !b.Get("metadata", "name").Is("aws-logging") {
			continue
		}
		if home := namespaceName(b.Get("metadata", "namespace")); home != name && home != "unknown" {
			report(b, "it is in the namespace %s, and Fargate reads it only in %s", home, name)
		}
		length := 0
		for _, key := range data.Keys() {
			length += len(data.Get(key).Text())
		}
		if length > longest {
			report(b, "it has %d characters, and Fargate takes %d", length, longest)
		}
		for _, profile := range c.FargateProfiles() {
			may, _ := topology.May(executionRole(profile), logsRight)
			if may == topology.No && strings.Contains(data.Get("output.conf").Text(), "cloudwatch") {
				report(executionRole(profile), "it lacks logs:PutLogEvents, with which %s sends its logs", profile)
			}
		}
	}
}
