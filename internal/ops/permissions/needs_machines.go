package permissions

// launches is what Auto Scaling and EKS check of whoever gives them a launch template.
const launches = "ec2:RunInstances CreateTags "

func init() {
	register(map[string]need{
		"aws_key_pair":        {read: "ec2:DescribeKeyPairs", write: tagsInEC2 + "ImportKeyPair DeleteKeyPair"},
		"aws_placement_group": {read: "ec2:DescribePlacementGroups", write: tagsInEC2 + "CreatePlacementGroup DeletePlacementGroup"},
		"aws_launch_template": {
			read:  "ec2:DescribeLaunchTemplates DescribeLaunchTemplateVersions DescribeImages DescribeInstanceTypes",
			write: tagsInEC2 + "CreateLaunchTemplate CreateLaunchTemplateVersion ModifyLaunchTemplate DeleteLaunchTemplate",
		},
		"aws_autoscaling_group": {
			read: "autoscaling:DescribeAutoScalingGroups DescribeScalingActivities DescribeInstanceRefreshes DescribeLifecycleHooks " +
				"DescribeLoadBalancers DescribeLoadBalancerTargetGroups DescribeTrafficSources DescribeWarmPool " +
				"ec2:DescribeInstances DescribeLaunchTemplateVersions elasticloadbalancing:DescribeTargetGroups DescribeTargetHealth",
			write: launches + "autoscaling:CreateAutoScalingGroup UpdateAutoScalingGroup DeleteAutoScalingGroup CreateOrUpdateTags DeleteTags " +
				"PutLifecycleHook StartInstanceRefresh CancelInstanceRefresh SuspendProcesses ResumeProcesses SetInstanceProtection " +
				"AttachLoadBalancerTargetGroups DetachLoadBalancerTargetGroups",
			passes: "ec2", links: "autoscaling spot",
		},
		"aws_autoscaling_group_tag": {read: "autoscaling:DescribeTags", write: "autoscaling:CreateOrUpdateTags DeleteTags"},
	})
}
