package config_test

import (
	"strings"
	"testing"
)

const withKarpenter = "addons: {karpenter: {}}"

func karpenterPool(options string) []string {
	return sections(withKarpenter, "nodePools: {p: {"+options+"}}")
}

func autoModePool(options string) []string {
	return sections(cluster("autoMode: {}"), "nodePools: {p: {"+options+"}}")
}

func onlyAutoMode(more string) []string { return sections(cluster("autoMode: {}"), "nodeGroups", more) }

func TestNodePoolMistakes(t *testing.T) {
	const noInternet = "network: {zones: [us-west-2a, us-west-2b], nat: none}"
	requireOneFault(t, map[string]faultCase{
		"no provisioner":   {sections("nodePools: {p: {}}"), "nodePools.p: has nothing to launch its nodes"},
		"two provisioners": {append(karpenterPool(""), cluster("autoMode: {}")), "nodePools.p.provisioner: is missing, and the cluster has both"},
		"the other one":    {karpenterPool("provisioner: autoMode"), "nodePools.p.provisioner: ...is not on in this cluster"},
		"its name":         {sections(withKarpenter, "nodePools: {My_Pool: {}}"), "nodePools.My_Pool: ...a valid name for a node pool"},
		"capacity":         {karpenterPool("capacityTypes: [on-demand]"), "nodePools.p.capacityTypes[0]: ...onDemand"},
		"two images":       {karpenterPool("instanceTypes: [m7i.large, g6.xlarge]"), "nodePools.p.instanceTypes[1]: ...needs another image"},
		"two categories":   {karpenterPool("instanceCategories: [c, p]"), "nodePools.p.instanceCategories[1]: ...needs another image"},
		"types and more":   {karpenterPool("instanceTypes: [m7i.large], instanceCategories: [c]"), "nodePools.p.instanceCategories: cannot"},
		"architecture":     {karpenterPool("instanceTypes: [m7g.large], architectures: [x86_64]"), "nodePools.p.instanceTypes[0]: ...leaves out"},
		"over the limit":   {karpenterPool("instanceTypes: [m7i.xlarge], limits: {cpu: 2}"), "nodePools.p.instanceTypes[0]: ...never be launched"},
		"its own tag":      {karpenterPool("tags: {karpenter.sh/nodepool: x}"), "nodePools.p.tags...keep for themselves"},
		"a shared tag":     {append(karpenterPool(""), `tags: {"eks:eks-cluster-name": x}`), "tags...keep for themselves"},
		"its own label":    {karpenterPool("labels: {karpenter.sh/controller: x}"), "nodePools.p.labels...keep for themselves"},
		"days":             {karpenterPool("expireAfter: 7d"), "nodePools.p.expireAfter: ...a duration"},
		"a script":         {karpenterPool(`os: bottlerocket, userData: "#!/bin/sh"`), "nodePools.p.userData: ...is a script"},

		"Karpenter alone":        {sections(withKarpenter, "nodeGroups", "nodePools: {p: {}}"), "addons.karpenter: has nowhere to run"},
		"Karpenter on Auto Mode": {onlyAutoMode(withKarpenter), "addons.karpenter: has nowhere to run"},
		"Fargate for DNS only": {
			sections(withKarpenter, "nodeGroups", "fargateProfiles: {dns: {selectors: [{namespace: kube-system, labels: {k8s-app: kube-dns}}]}}"),
			"addons.karpenter: has nowhere to run",
		},
		"an old Karpenter":    {sections(addons("karpenter: {version: 1.12.0}")), "addons.karpenter.version: ...does not support Kubernetes 1.36"},
		"a tag for a version": {sections(addons("karpenter: {version: v1.14.1}")), "addons.karpenter.version: ...with no v"},
		"no way to its image": {sections(withKarpenter, noInternet), "addons.karpenter: pulls its images from outside the VPC"},

		"an image in Auto Mode": {autoModePool("os: bottlerocket"), "nodePools.p.os: cannot be set in Auto Mode"},
		"too long a life":       {autoModePool("expireAfter: 720h"), "nodePools.p.expireAfter: ...21 days"},
		"EKS's class":           {sections(cluster("autoMode: {}"), "nodePools: {default: {}}"), "nodePools.default: ...Auto Mode's own"},
		"no such built-in pool": {sections(cluster("autoMode: {builtInPools: [gpu]}")), "cluster.autoMode.builtInPools[0]:"},
		"a second EBS driver":   {onlyAutoMode(addons("ebsCsi: {}")), "addons.ebsCsi: is of no use...auto-ebs"},
		"a tuned CNI":           {onlyAutoMode(addons("vpcCni: {prefixDelegation: true}")), "addons.vpcCni: is of no use"},
		"an autoscaler":         {onlyAutoMode(addons("clusterAutoscaler: {}")), "addons.clusterAutoscaler: is of no use"},
		"the control plane's subnets": {
			sections(cluster("autoMode: {}"), "network: {zones: [us-west-2a, us-west-2b], controlPlaneSubnets: true}"),
			"cluster.autoMode.builtInPools: would launch nodes in the control plane's subnets",
		},
	}, false)
}

func TestNodePoolWarnings(t *testing.T) {
	requireOneFault(t, map[string]faultCase{
		"a second controller": {onlyAutoMode(addons("loadBalancerController: {}")), "addons.loadBalancerController: does what Auto Mode does"},
		"no pool":             {sections(cluster("autoMode: {builtInPools: []}"), "nodeGroups"), "cluster.autoMode.builtInPools: is empty"},
		"egress":              {sections(cluster("autoMode: {}, egressCidrs: [10.8.0.0/16]")), "cluster.egressCidrs: does not bind"},
		"the landing zone": {
			onlyAutoMode("kmsKeyArn: arn:aws:kms:us-west-2:123456789012:key/own"), "cluster.autoMode: has built-in pools, whose nodes take no",
		},
	}, true)
}

func TestPoolsInAnAdoptedCluster(t *testing.T) {
	const auto = "cluster: {aws_eks_cluster.demo: {id: demo, arguments: {name: demo, compute_config: {enabled: true}}}}"
	if err := loadAdopted(t, auto, autoModePool("")...); err != nil {
		t.Error(err)
	}
	for want, given := range map[string][]string{
		"cluster.autoMode: is not on in the imported cluster": autoModePool(""), "addons.karpenter: needs access entries": karpenterPool(""),
	} {
		if err := loadAdopted(t, soundImports, given...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
