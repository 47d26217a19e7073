package mistakes

import "strconv"

const (
	cniAddon     = "cluster/aws_eks_addon.*vpc-cni*"
	corednsAddon = "addons/aws_eks_addon.coredns*"
	helloChart   = "addons/helm_release.charts_hello*"
)

func setValues(addon, values string) func(*Output) {
	return func(o *Output) { o.Set(addon, "configuration_values", strconv.Quote(values)) }
}

func setKubelet(settings string) func(*Output) {
	return func(o *Output) { o.Replace(generalData, "spec:\n", "spec:\n  kubelet: "+settings+"\n") }
}

// withChart puts a chart of one template in the place of the platform's own.
func withChart(template string) func(*Output) {
	return func(o *Output) {
		o.WriteFile("stacks/addons/other/Chart.yaml", "{apiVersion: v2, name: other, version: 1.0.0}")
		o.WriteFile("stacks/addons/other/templates/all.yaml", template)
		o.Set(helloChart, "chart", `"./other"`)
	}
}

var ofSettings = []Mistake{
	{
		Title: "coredns is pinned to a version for an older cluster", Platform: "managed", Rule: "addon-version", Says: "older than any",
		Break: func(o *Output) { o.Set(corednsAddon, "addon_version", `"v1.10.1-eksbuild.4"`) },
	},
	{
		Title: "The CNI gets a boolean where it takes text", Platform: "managed", Rule: "addon-values", Says: "is a boolean, not text",
		Break: setValues(cniAddon, `{"enableNetworkPolicy": true}`),
	},
	{
		Title: "adot has no cert-manager", Platform: "managed", Rule: "addon-prerequisite", Says: "nothing installs that", Also: []string{"role-trust"},
		Break: func(o *Output) { o.Set(ebsAddon, "addon_name", `"adot"`) },
	},
	{
		Title: "The EBS driver is an add-on and a chart", Platform: "charted", Rule: "addon-installed-twice", Says: "aws-ebs-csi-driver",
		Break: func(o *Output) { o.Set(helloChart, "chart", `"oci://example.com/aws-ebs-csi-driver"`) },
	},
	{
		Title: "coredns is sent to Fargate", Platform: "managed", Rule: "addon-unschedulable", Says: "no profile",
		Break: setValues(corednsAddon, `{"computeType": "Fargate"}`),
	},
	{
		Title: "The EBS controller selects a label that no node has", Platform: "managed", Rule: "addon-unschedulable", Says: "pool=system",
		Break: setValues(ebsAddon, `{"controller": {"nodeSelector": {"pool": "system"}}}`),
	},
	{
		Title: "Custom networking has no ENIConfig", Platform: "managed", Rule: "cni-custom-networking", Says: "nothing creates one",
		Break: setValues(cniAddon, `{"env": {"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "true"}}`),
	},
	{
		Title: "Custom networking lacks a zone", Platform: "charted", Rule: "cni-custom-networking", Says: "no subnet for us-east-1b",
		Break: setValues(cniAddon, `{"env": {"AWS_VPC_K8S_CNI_CUSTOM_NETWORK_CFG": "true", "ENI_CONFIG_LABEL_DEF": "topology.kubernetes.io/zone"},
			"eniConfig": {"create": true, "region": "us-east-1", "subnets": {"us-east-1a": {"id": "subnet-1"}}}}`),
	},
	{
		Title: "Prefixes have no warm target", Platform: "managed", Rule: "cni-settings", Says: "stops the CNI",
		Break: setValues(cniAddon, `{"env": {"ENABLE_PREFIX_DELEGATION": "true", "WARM_PREFIX_TARGET": "0"}}`),
	},
	{
		Title: "Pods' security groups have no controller", Platform: "managed", Rule: "cni-settings", Says: "AmazonEKSVPCResourceController",
		Break: setValues(cniAddon, `{"env": {"ENABLE_POD_ENI": "true"}}`),
	},
	{
		Title: "The kubelet collects images from below its low mark", Platform: "self-managed", Rule: "node-settings", Says: "80 by default",
		Break: setKubelet("{config: {imageGCHighThresholdPercent: 70}}"),
	},
	{
		Title: "A node admits 110 pods with no prefixes", Platform: "self-managed", Rule: "more-pods-than-addresses", Says: "more than the 29 pods",
		Break: setKubelet("{config: {maxPods: 110}}"),
	},
	{
		Title: "An update takes away more nodes than there can be", Platform: "managed", Rule: "group-size", Says: "maxUnavailable is 4",
		Break: func(o *Output) { o.Set(nodeGroup, "update_config.max_unavailable", "4") },
	},
	{
		Title: "The cluster's key is in another region", Platform: "managed", Rule: "arn-misplaced", Says: "is in eu-west-1",
		Break: func(o *Output) {
			o.Set(controlPlane, "encryption_config.provider.key_arn", `"arn:aws:kms:eu-west-1:111122223333:key/1"`)
		},
	},
	{
		Title: "A policy of another account is attached", Platform: "charted", Rule: "arn-misplaced", Says: "is in the account 444455556666",
		Break: func(o *Output) {
			o.Set("addons/aws_iam_role_policy_attachment.ebs*", "policy_arn", `"arn:aws:iam::444455556666:policy/volumes"`)
		},
	},
	{
		Title: "A managed policy lacks its path", Platform: "managed", Rule: "arn-unknown", Says: "the path is part of its ARN",
		Break: func(o *Output) {
			o.Replace("addons/aws_iam_role_policy_attachment.ebs*", "policy/service-role/", "policy/")
		},
	},
	{
		Title: "An endpoint is named ecr", Platform: "sealed", Rule: "endpoint-service", Says: `"ecr" was no endpoint service`,
		Break: func(o *Output) {
			o.Add("network/aws_vpc_endpoint.ecr", `{"vpc_id": "vpc-1", "service_name": "com.amazonaws.us-east-1.ecr"}`)
		},
	},
	{
		Title: "A bucket is listed by its objects' ARN", Platform: "managed", Rule: "policy-statement", Says: "applies to none",
		Break: func(o *Output) {
			o.Add("addons/aws_iam_policy.list", `{"policy": `+strconv.Quote(`{"Statement": {"Effect": "Allow", "Action": "s3:ListBucket", "Resource": "arn:aws:s3:::b/*"}}`)+`}`)
		},
	},
	{
		Title: "A chart lacks a value that it requires", Platform: "charted", Rule: "chart-template", Says: "give a host",
		Break: withChart(`{{ required "give a host" .Values.host }}`),
	},
	{
		Title: "A chart has a PodSecurityPolicy", Platform: "charted", Rule: "chart-api", Says: "last had in 1.24",
		Break: withChart("{apiVersion: policy/v1beta1, kind: PodSecurityPolicy}"),
	},
	{
		Title: "A chart has a ServiceMonitor, and the cluster no Prometheus", Platform: "charted", Rule: "chart-api", Says: "nothing in the cluster defines",
		Break: withChart("{apiVersion: monitoring.coreos.com/v1, kind: ServiceMonitor}"),
	},
	{
		Title: "A chart's pod is larger than any node", Platform: "charted", Rule: "chart-unschedulable", Says: "ask for 4 CPUs",
		Break: withChart("{apiVersion: v1, kind: Pod, spec: {containers: [{resources: {requests: {cpu: 4}}}]}}"),
	},
	{
		Title: "A chart's claim names a class of another cloud", Platform: "charted", Rule: "chart-unschedulable", Says: "nothing creates it",
		Break: withChart("{apiVersion: v1, kind: PersistentVolumeClaim, spec: {storageClassName: standard}}"),
	},
	{
		Title: "A chart's pod is privileged in a baseline namespace", Platform: "charted", Rule: "pod-security", Says: "break the baseline level",
		Break: withChart("{apiVersion: v1, kind: Pod, spec: {containers: [{securityContext: {privileged: true}}]}}"),
	},
	{
		Title: "A namespace enforces a level that does not exist", Platform: "charted", Rule: "pod-security", Says: "not a valid choice",
		Break: func(o *Output) { o.Replace("addons/kubernetes_labels.*shop*", "baseline", "strict") },
	},
}
