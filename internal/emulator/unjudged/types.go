package unjudged

import (
	"slices"
	"strings"
)

// judgedTypes are the AWS resource types that the emulator refuses by rules of its own, or reads to judge others.
var judgedTypes = []string{
	"aws_autoscaling_group", "aws_launch_template", "aws_cloudformation_stack",
	"aws_eks_access_entry", "aws_eks_access_policy_association", "aws_eks_addon", "aws_eks_capability", "aws_eks_cluster",
	"aws_eks_fargate_profile", "aws_eks_node_group", "aws_eks_pod_identity_association",
	"aws_fsx_data_repository_association", "aws_fsx_lustre_file_system",
	"aws_iam_instance_profile", "aws_iam_policy", "aws_iam_role", "aws_iam_role_policy", "aws_iam_role_policy_attachment",
	"aws_default_route_table", "aws_default_security_group", "aws_internet_gateway", "aws_main_route_table_association", "aws_nat_gateway",
	"aws_route", "aws_route_table", "aws_route_table_association", "aws_security_group", "aws_security_group_rule", "aws_subnet", "aws_vpc",
	"aws_vpc_endpoint", "aws_vpc_endpoint_route_table_association", "aws_vpc_security_group_egress_rule", "aws_vpc_security_group_ingress_rule",
}

// Judges reports whether more is asked of a Terraform resource type than that its requests are well formed.
// What goes to Kubernetes is judged by the real API server.
func Judges(resourceType string) bool {
	provider, _, _ := strings.Cut(resourceType, "_")
	return slices.Contains(judgedTypes, resourceType) || slices.Contains([]string{"kubernetes", "kubectl", "helm"}, provider)
}
