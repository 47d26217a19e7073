package mistakes

const (
	ebsAddon           = "addons/aws_eks_addon.ebs*"
	ebsRole            = "addons/aws_iam_role.ebs*"
	balancerController = "addons/helm_release.load-balancer*"
	istiod             = "addons/helm_release.istio_istiod*"
	istioGateway       = "addons/helm_release.istio_gateway*"
)

var ofWorkloads = []Mistake{
	{
		Row: 2, Title: "coredns has no node that it could run on", Platform: "managed", Rule: "addon-before-nodes", Says: "tainted or starts empty",
		Cause: "coredns has nowhere to run",
		Break: func(o *Output) {
			o.Set(nodeGroup, "taint", `[{"key": "pool", "value": "batch", "effect": "NO_SCHEDULE"}]`)
		},
	},
	{
		Title: "Self-managed nodes are all tainted or empty", Platform: "self-managed", Rule: "addon-before-nodes", Says: "tainted or starts empty",
		Break: func(o *Output) {
			o.Replace(generalData, "spec:\n", "spec:\n  kubelet: {flags: [\"--register-with-taints=pool=batch:NoSchedule\"]}\n")
		},
	},
	{
		Title: "coredns is created before the nodes", Platform: "managed", Rule: "addon-before-nodes", Says: "does not wait for nodes/",
		Break: func(o *Output) {
			o.Remove("addons/aws_eks_addon.coredns*")
			o.Add("cluster/aws_eks_addon.coredns", `{"cluster_name": "${`+o.Address(controlPlane)+`.name}", "addon_name": "coredns"}`)
		},
	},
	{
		Row: 14, Title: "An add-on named ebs-csi-driver", Platform: "managed", Rule: "addon-name", Says: "did you mean aws-ebs-csi-driver?",
		Cause: "ebs-csi-driver specified is not supported",
		Break: func(o *Output) { o.Set(ebsAddon, "addon_name", `"ebs-csi-driver"`) },
	},
	{
		Title: "An add-on's role trusts eks.amazonaws.com", Platform: "managed", Rule: "role-trust", Says: "does not trust pods.eks.amazonaws.com",
		Break: func(o *Output) { o.Replace(ebsRole, "pods.eks.amazonaws.com", "eks.amazonaws.com") },
	},
	{
		Title: "An add-on's role lacks sts:TagSession", Platform: "managed", Rule: "role-trust", Says: "sts:TagSession",
		Break: func(o *Output) { o.Replace(ebsRole, "sts:TagSession", "sts:SetContext") },
	},
	{
		Title: "An add-on's role trusts another service account", Platform: "managed", Rule: "role-trust", Says: "refuse the service account ebs-csi-controller-sa",
		Break: func(o *Output) { o.Replace(ebsRole, `"ebs-csi-controller-sa"`, `"ebs"`) },
	},
	{
		Title: "An add-on's role is never bound", Platform: "managed", Rule: "controller-without-role", Says: "ebs-csi-controller-sa, which has no role",
		Break: func(o *Output) { o.Set(ebsAddon, "pod_identity_association", "null") },
	},
	{
		Title: "Pod Identity has no agent", Platform: "managed", Rule: "pod-identity-agent-missing", Says: "uses Pod Identity",
		Break: func(o *Output) { o.Remove("cluster/aws_eks_addon.*pod-identity*") },
	},
	{
		Row: 15, Title: "The role's service account differs from the chart's", Platform: "mesh", Rule: "controller-without-role", Says: "runs as balancers, but only",
		Break: func(o *Output) {
			o.Replace(balancerController, `name: "aws-load-balancer-controller"`, `name: "balancers"`)
		},
	},
	{
		Title: "IRSA trusts another name than the chart derives", Platform: "mesh", Rule: "role-trust", Says: "refuse system:serviceaccount:kube-system:scaler",
		Break: func(o *Output) {
			o.Set("addons/helm_release.cluster-autoscaler*", "set", `[{"name": "rbac.serviceAccount.name", "value": "scaler"}]`)
		},
	},
	{
		Title: "A release does not wait for its association", Platform: "mesh", Rule: "pods-before-identity", Says: "association",
		Break: func(o *Output) { o.Unorder(balancerController, "*association*") },
	},
	{
		Row: 16, Title: "Hop limit 1, and a controller with no VPC id", Platform: "mesh", Rule: "controller-without-region", Says: "vpcId is not set",
		Break: func(o *Output) { o.Replace(balancerController, "vpcId:", "# vpcId:") },
	},
	{
		Row: 17, Title: "The control plane cannot reach a webhook's port", Platform: "mesh", Rule: "webhook-unreachable", Says: "TCP 15017",
		Break: func(o *Output) {
			o.Set("cluster/aws_vpc_security_group_ingress_rule.eks_nodes_high-ports-from-control-plane*", "to_port", "10250")
		},
	},
	{
		Row: 18, Title: "Istio's gateway comes before istiod", Platform: "mesh", Rule: "istio-order", Says: "gateway does not wait",
		Break: func(o *Output) { o.Unorder(istioGateway, "helm_release.istio_istiod*") },
	},
	{
		Title: "istiod comes before base", Platform: "mesh", Rule: "istio-order", Says: "istiod does not wait",
		Break: func(o *Output) { o.Unorder(istiod, "helm_release.istio_base*") },
	},
	{
		Title: "Istio's retired repository", Platform: "mesh", Rule: "istio-source", Says: "is retired",
		Break: func(o *Output) {
			o.Set("addons/helm_release.istio*", "repository", `"https://istio-release.storage.googleapis.com/charts"`)
		},
	},
	{
		Title: "The load balancer controller goes before the gateway", Platform: "mesh", Rule: "outlives-controller", Says: "load-balancer-controller",
		Break: func(o *Output) { o.Unorder("addons/*", "helm_release.load-balancer*") },
	},
	{
		Title: "A public image in a network with no way out", Platform: "sealed", Rule: "image-unreachable", Says: "image.repository is not set",
		Break: func(o *Output) { o.Set("addons/helm_release.*nvidia*", "values", "null") },
	},
}
