package mistakes

const (
	karpenter            = "addons/helm_release.karpenter_release_*"
	karpenterDefinitions = "addons/helm_release.karpenter_definitions_*"
)

var ofNodePools = []Mistake{
	{
		Title: "Karpenter races its definitions", Platform: "pools", Rule: "karpenter-definitions-order", Says: "does not wait for",
		Break: func(o *Output) {
			o.Set(karpenterDefinitions, "take_ownership", "false")
			o.Unorder("addons/*.karpenter_*", "helm_release.karpenter_definitions_*")
		},
	},
	{
		Title: "Karpenter is older than the cluster", Platform: "pools", Rule: "karpenter-version", Says: "needs 1.13 or later",
		Break: func(o *Output) { o.Set(karpenter, "version", `"1.9.2"`) },
	},
	{
		Title: "A class names a role, for which Karpenter may make no profile", Platform: "pools", Rule: "karpenter-instance-profile", Says: "names a role",
		Break: func(o *Output) {
			o.Add("addons/kubernetes_manifest.class", `{"depends_on": ["`+o.Address(karpenter)+`"], "manifest": {"apiVersion": "karpenter.k8s.aws/v1",
				"kind": "EC2NodeClass", "metadata": {"name": "theirs"}, "spec": {"role": "nodes"}}}`)
		},
	},
	{
		Title: "The termination handler runs on Karpenter's nodes", Platform: "pools", Rule: "karpenter-termination-handler", Says: "every node",
		Break: func(o *Output) {
			o.Add("addons/helm_release.handler", `{"name": "handler", "chart": "aws-node-termination-handler", "namespace": "kube-system",
				"repository": "oci://example.com"}`)
		},
	},
	{
		Title: "The profile of a pool holds a role that is not admitted", Platform: "pools", Rule: "karpenter-role-not-admitted", Says: "nothing admits",
		Break: func(o *Output) { o.Set("addons/aws_eks_access_entry.karpenter_*", "type", `"STANDARD"`) },
	},
	{
		Title: "Another role is admitted in place of a NodeClass's", Platform: "pools", Rule: "auto-mode-node-class", Says: "no access entry of type EC2",
		Break: func(o *Output) {
			o.Set("addons/aws_eks_access_entry.auto-mode_*", "principal_arn", `"arn:aws:iam::123456789012:role/other"`)
		},
	},
}
