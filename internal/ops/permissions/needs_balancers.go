package permissions

const tagsInELB = "elasticloadbalancing:AddTags RemoveTags "

func init() {
	register(map[string]need{
		"aws_lb": {
			read: "elasticloadbalancing:DescribeLoadBalancers DescribeLoadBalancerAttributes DescribeCapacityReservation DescribeTags",
			write: tagsInELB + "CreateLoadBalancer DeleteLoadBalancer ModifyLoadBalancerAttributes SetSecurityGroups SetSubnets " +
				"ec2:DescribeAccountAttributes DescribeInternetGateways DescribeNetworkInterfaces GetSecurityGroupsForVpc",
			links: "elasticloadbalancing",
		},
		"aws_lb_target_group": {
			read:  "elasticloadbalancing:DescribeTargetGroups DescribeTargetGroupAttributes DescribeTags",
			write: tagsInELB + "CreateTargetGroup DeleteTargetGroup ModifyTargetGroup ModifyTargetGroupAttributes",
		},
		"aws_lb_listener": {
			read:  "elasticloadbalancing:DescribeListeners DescribeListenerAttributes DescribeTags",
			write: tagsInELB + "CreateListener DeleteListener ModifyListener ModifyListenerAttributes",
		},
		"aws_autoscaling_attachment": {
			read: "autoscaling:DescribeAutoScalingGroups", write: "autoscaling:AttachLoadBalancerTargetGroups DetachLoadBalancerTargetGroups",
		},
	})
}
