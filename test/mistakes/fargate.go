package mistakes

const fargateProfile = "nodes/aws_eks_fargate_profile.*"

var ofFargate = []Mistake{
	{
		Title: "The nodes do not admit Fargate", Platform: "assorted", Rule: "fargate-nodes-apart", Says: "its pods cannot reach those of",
		Break: func(o *Output) {
			o.Remove("cluster/aws_vpc_security_group_ingress_rule.eks_nodes_all-from-cluster-group*")
		},
	},
	{
		Title: "Fargate does not admit the nodes", Platform: "assorted", Rule: "fargate-nodes-apart", Says: "cannot reach its own",
		Break: func(o *Output) {
			o.Remove("cluster/aws_vpc_security_group_ingress_rule.eks_cluster-group_all-from-nodes*")
		},
	},
	{
		Title: "Pod Identity on Fargate", Platform: "assorted", Rule: "fargate-pods", Says: "aws-ebs-csi-driver gets its role by Pod Identity",
		Break: func(o *Output) { o.Set(fargateProfile, "selector.0.namespace", `"kube-*"`) },
	},
	{
		Title: "A webhook on Fargate's kubelet port", Platform: "assorted", Rule: "fargate-pods", Says: "listens on 10250",
		Break: func(o *Output) { o.Set(fargateProfile, "selector.0.namespace", `"external-secrets"`) },
	},
	{
		Title: "A privileged pod on Fargate", Platform: "assorted", Rule: "fargate-pods", Says: "ask for a privileged container",
		Break: func(o *Output) {
			o.WriteFile("stacks/addons/agent/Chart.yaml", "apiVersion: v2\nname: agent\nversion: 1.0.0\n")
			o.WriteFile("stacks/addons/agent/templates/pod.yaml", "apiVersion: v1\nkind: Pod\nmetadata: {name: agent}\n"+
				"spec: {containers: [{name: agent, image: agent, securityContext: {privileged: true}}]}\n")
			o.Add("addons/helm_release.agent", `{"name": "agent", "chart": "./agent", "namespace": "apps"}`)
		},
	},
	{
		Title: "Fargate may not write its logs", Platform: "assorted", Rule: "fargate-logs", Says: "lacks logs:PutLogEvents",
		Break: func(o *Output) { o.Remove("nodes/aws_iam_role_policy.*write-logs*") },
	},
	{
		Title: "Fargate's log settings are elsewhere", Platform: "assorted", Rule: "fargate-logs", Says: "reads it only in aws-observability",
		Break: func(o *Output) { o.Set("nodes/kubernetes_config_map_v1.*", "metadata.namespace", `"kube-system"`) },
	},
}
