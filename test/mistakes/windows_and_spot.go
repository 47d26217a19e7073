package mistakes

const (
	windowsGroup    = "nodes/aws_eks_node_group.*windows*"
	windowsTemplate = "nodes/aws_launch_template.*windows*"
	spotHandler     = "addons/helm_release.node-termination-handler*"
)

var ofWindowsAndSpot = []Mistake{
	{
		Title: "Windows without its addresses", Platform: "assorted", Rule: "windows-nodes", Says: "enableWindowsIpam",
		Break: setValues(cniAddon, `{}`),
	},
	{
		Title: "The cluster may not address Windows pods", Platform: "assorted", Rule: "windows-nodes", Says: "AmazonEKSVPCResourceController",
		Break: func(o *Output) { o.Remove("cluster/aws_iam_role_policy_attachment.*VPCResourceController*") },
	},
	{
		Title: "Windows is admitted as Linux", Platform: "assorted", Rule: "windows-nodes", Says: "eks:kube-proxy-windows",
		Break: func(o *Output) {
			o.Add("nodes/aws_eks_access_entry.windows", `{"cluster_name": "demo", "type": "EC2_LINUX",
				"principal_arn": "${`+o.Address("nodes/aws_iam_role.*windows*")+`.arn}"}`)
			o.Set(windowsGroup, "depends_on.0", `"aws_eks_access_entry.windows"`)
		},
		Also: []string{"machines-before-rights"},
	},
	{
		Title: "Windows starts twice", Platform: "assorted", Rule: "windows-nodes", Says: "which EKS does too",
		Break: func(o *Output) {
			o.Set(windowsTemplate, "user_data", `"${base64encode(\"<powershell>Start-EKSBootstrap.ps1</powershell>\")}"`)
		},
	},
	{
		Title: "Windows on a disk for Linux", Platform: "assorted", Rule: "windows-nodes", Says: "has 20 GiB",
		Break: func(o *Output) { o.Set(windowsTemplate, "block_device_mappings.0.ebs.volume_size", "20") },
	},
	{
		Title: "Windows takes any pod", Platform: "assorted", Rule: "windows-nodes", Says: "has no taint",
		Break: func(o *Output) { o.Set(windowsGroup, "taint", "null") },
	},
	{
		Title: "Only Windows for coredns", Platform: "assorted", Rule: "addon-before-nodes", Says: "coredns needs a node",
		Also: []string{"windows-nodes"},
		Break: func(o *Output) {
			o.Set(windowsGroup, "taint", "null")
			o.Set("nodes/aws_autoscaling_group.*", "min_size", "0")
			o.Set("nodes/aws_autoscaling_group.*", "desired_capacity", "0")
		},
	},
	{
		Title: "The template of a mixed group asks for Spot", Platform: "assorted", Rule: "mixed-instances", Says: "asks for Spot itself",
		Break: func(o *Output) {
			o.Set("nodes/aws_launch_template.*general*", "instance_market_options", `{"market_type": "spot"}`)
		},
	},
	{
		Title: "Spot pools with another strategy", Platform: "assorted", Rule: "mixed-instances", Says: "spot_instance_pools",
		Break: func(o *Output) {
			o.Set("nodes/aws_autoscaling_group.*", "mixed_instances_policy.instances_distribution.spot_instance_pools", "4")
		},
	},
	{
		Title: "The termination handler has no queue", Platform: "assorted", Rule: "termination-handler", Says: "no queueURL",
		Break: func(o *Output) { o.Set(spotHandler, "values", `["enableSqsTerminationDraining: true"]`) },
	},
	{
		Title: "The termination handler is a hop too far", Platform: "assorted", Rule: "termination-handler", Says: "hop limit is 1",
		Break: func(o *Output) { o.Set(spotHandler, "values", `["useHostNetwork: false"]`) },
	},
}
