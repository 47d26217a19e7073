package permissions

import (
	"strings"

	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

const (
	tagsInSSM = "ssm:AddTagsToResource RemoveTagsFromResource "
	tagsInAPS = "aps:TagResource UntagResource "
)

func init() {
	register(map[string]need{
		"data.aws_cloudwatch_log_groups": {read: "logs:DescribeLogGroups"},
		"aws_cloudwatch_log_group": {
			read: "logs:DescribeLogGroups DescribeLogStreams ListTagsForResource",
			write: "logs:CreateLogGroup DeleteLogGroup PutRetentionPolicy DeleteRetentionPolicy AssociateKmsKey DisassociateKmsKey " +
				"TagResource UntagResource kms:DescribeKey",
		},

		"aws_sqs_queue": {
			read: "sqs:GetQueueAttributes GetQueueUrl ListQueueTags", write: "sqs:CreateQueue SetQueueAttributes DeleteQueue TagQueue UntagQueue",
		},
		"aws_sqs_queue_policy":        {read: "sqs:GetQueueAttributes", write: "sqs:SetQueueAttributes"},
		"aws_cloudwatch_event_rule":   {read: "events:DescribeRule ListTagsForResource", write: "events:PutRule DeleteRule TagResource UntagResource"},
		"aws_cloudwatch_event_target": {read: "events:ListTargetsByRule", write: "events:PutTargets RemoveTargets"},

		"data.aws_prometheus_default_scraper_configuration": {read: "aps:GetDefaultScraperConfiguration"},
		"aws_prometheus_workspace": {
			read:  "aps:DescribeWorkspace DescribeLoggingConfiguration ListTagsForResource",
			write: tagsInAPS + "CreateWorkspace UpdateWorkspaceAlias DeleteWorkspace kms:CreateGrant",
			narrow: func(g *grants, b *tfmodel.Block) {
				if !b.Get("kms_key_arn").Absent() {
					g.write.through("kms:Decrypt GenerateDataKey", "aps")
				}
			},
		},
		"aws_prometheus_scraper": {
			read:  "aps:DescribeScraper ListTagsForResource eks:DescribeCluster",
			write: tagsInAPS + "CreateScraper UpdateScraper DeleteScraper eks:CreateAccessEntry AssociateAccessPolicy" + placesInterfaces,
			links: "scraper.aps",
		},

		"aws_ssm_document": {
			read:  "ssm:DescribeDocument GetDocument ListDocuments DescribeDocumentPermission ListTagsForResource",
			write: tagsInSSM + "CreateDocument UpdateDocument UpdateDocumentDefaultVersion DeleteDocument",
		},
		"aws_ssm_association": {
			read: "ssm:DescribeAssociation ListAssociations ListTagsForResource",
			// Commands are for `drydock verify`. An association can run any script already.
			write: tagsInSSM + "CreateAssociation UpdateAssociation DeleteAssociation SendCommand GetCommandInvocation ec2:DescribeInstanceStatus",
			links: "ssm",
		},

		// A stack holds a HyperPod cluster or its quotas, which CloudFormation makes with the caller's rights.
		"aws_cloudformation_stack": {
			read: "cloudformation:DescribeStacks DescribeStackEvents GetStackPolicy GetTemplate sagemaker:DescribeCluster ListTags",
			write: "cloudformation:CreateStack UpdateStack DeleteStack SetStackPolicy TagResource UntagResource " +
				"sagemaker:CreateCluster UpdateCluster UpdateClusterSoftware DeleteCluster BatchAddClusterNodes BatchDeleteClusterNodes AddTags DeleteTags " +
				"eks:DescribeCluster CreateAccessEntry DescribeAccessEntry DeleteAccessEntry AssociateAccessPolicy kms:CreateGrant DescribeKey",
			passes: "sagemaker", links: "hyperpod.sagemaker",
			narrow: func(g *grants, b *tfmodel.Block) {
				if strings.Contains(b.Get("template_body").Text(), hyperpod.QuotaType) {
					g.add(need{write: "sagemaker:CreateComputeQuota DescribeComputeQuota UpdateComputeQuota DeleteComputeQuota " +
						"CreateClusterSchedulerConfig DescribeClusterSchedulerConfig UpdateClusterSchedulerConfig DeleteClusterSchedulerConfig " +
						"eks:DisassociateAccessPolicy ListAssociatedAccessPolicies"})
				}
			},
		},
	})
}
