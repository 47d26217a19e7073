package main

import "strings"

// counterparts gives the CloudFormation type that makes the same thing as a Terraform type. Lustre's file system has no schema with handlers.
var counterparts = map[string]string{
	"aws_autoscaling_group": "AutoScaling_AutoScalingGroup", "aws_cloudformation_stack": "SageMaker_Cluster",
	"aws_cloudwatch_event_rule": "Events_Rule", "aws_cloudwatch_log_group": "Logs_LogGroup",
	"aws_efs_access_point": "EFS_AccessPoint", "aws_efs_file_system": "EFS_FileSystem", "aws_efs_mount_target": "EFS_MountTarget",
	"aws_egress_only_internet_gateway": "EC2_EgressOnlyInternetGateway", "aws_eip": "EC2_EIP",
	"aws_eks_access_entry": "EKS_AccessEntry", "aws_eks_addon": "EKS_Addon", "aws_eks_cluster": "EKS_Cluster",
	"aws_eks_fargate_profile": "EKS_FargateProfile", "aws_eks_identity_provider_config": "EKS_IdentityProviderConfig",
	"aws_eks_node_group": "EKS_Nodegroup", "aws_eks_pod_identity_association": "EKS_PodIdentityAssociation",
	"aws_flow_log": "EC2_FlowLog", "aws_fsx_data_repository_association": "FSx_DataRepositoryAssociation",
	"aws_iam_instance_profile": "IAM_InstanceProfile", "aws_iam_openid_connect_provider": "IAM_OIDCProvider", "aws_iam_role": "IAM_Role",
	"aws_internet_gateway": "EC2_InternetGateway", "aws_key_pair": "EC2_KeyPair", "aws_kms_key": "KMS_Key",
	"aws_launch_template": "EC2_LaunchTemplate", "aws_nat_gateway": "EC2_NatGateway", "aws_placement_group": "EC2_PlacementGroup",
	"aws_prometheus_scraper": "APS_Scraper", "aws_prometheus_workspace": "APS_Workspace",
	"aws_route": "EC2_Route", "aws_route_table": "EC2_RouteTable", "aws_s3_bucket": "S3_Bucket",
	"aws_secretsmanager_secret": "SecretsManager_Secret", "aws_security_group": "EC2_SecurityGroup", "aws_sqs_queue": "SQS_Queue",
	"aws_ssm_association": "SSM_Association", "aws_ssm_document": "SSM_Document", "aws_subnet": "EC2_Subnet",
	"aws_vpc": "EC2_VPC", "aws_vpc_endpoint": "EC2_VPCEndpoint",
}

// handlerPermissions keeps what no log of the provider's own calls would show.
func handlerPermissions(from sources) error {
	awscc, err := from.checkout("hashicorp/terraform-provider-awscc")
	if err != nil {
		return err
	}
	prefixes := map[string]string{"EFS": "elasticfilesystem"}
	rows := map[string][]string{}
	for terraformType, name := range counterparts {
		schema, err := readJSON[struct {
			Handlers map[string]struct{ Permissions []string }
		}](awscc.path("internal", "service", "cloudformation", "schemas", "AWS_"+name+".json"))
		if err != nil {
			return err
		}
		own, _, _ := strings.Cut(name, "_")
		rows[terraformType] = []string{}
		for _, handler := range schema.Handlers {
			for _, action := range handler.Permissions {
				if service, _, _ := strings.Cut(action, ":"); action == "iam:PassRole" || !strings.EqualFold(service, own) && service != prefixes[own] {
					rows[terraformType] = sortedSet(append(rows[terraformType], action))
				}
			}
		}
	}
	return write("handler-permissions", awscc, rows)
}
