package permissions

import "github.com/drydock/drydock/internal/terraform/tfmodel"

const (
	tagsInEKS = "eks:TagResource UntagResource "
	// checksRole is what EKS asks, in the caller's name, about a role that it is given.
	checksRole = " iam:GetRole ListAttachedRolePolicies"
	// The sweep and the guard belong to the cluster.
	sweepReads = " ec2:DescribeInstances DescribeLaunchTemplates DescribeNetworkInterfaces DescribeSecurityGroups DescribeSnapshots DescribeVolumes " +
		"elasticloadbalancing:DescribeLoadBalancers DescribeLoadBalancerAttributes DescribeTags DescribeTargetGroups"
	sweepDeletes = " ec2:DeleteNetworkInterface DeleteSecurityGroup RevokeSecurityGroupEgress RevokeSecurityGroupIngress " +
		"elasticloadbalancing:DeleteLoadBalancer DeleteTargetGroup"
)

func init() {
	register(map[string]need{
		"data.aws_eks_addon_version": {read: "eks:DescribeAddonVersions"},
		"data.aws_eks_cluster":       {read: "eks:DescribeCluster"},

		"aws_eks_cluster": {
			read: "eks:DescribeCluster DescribeAddon DescribeUpdate ListInsights ec2:DescribeRouteTables DescribeSubnets DescribeVpcs " +
				"iam:ListOpenIDConnectProviders" + checksRole + sweepReads,
			write: tagsInEKS + "CreateCluster UpdateClusterConfig UpdateClusterVersion AssociateEncryptionConfig DeleteCluster CreateAccessEntry " +
				"kms:CreateGrant DescribeKey" + sweepDeletes,
			passes: "eks", links: "eks",
			narrow: func(g *grants, b *tfmodel.Block) {
				if !b.Get("compute_config", "node_role_arn").Absent() {
					g.add(need{passes: "ec2", write: "iam:CreateInstanceProfile TagInstanceProfile GetInstanceProfile AddRoleToInstanceProfile " +
						"RemoveRoleFromInstanceProfile DeleteInstanceProfile"})
				}
			},
		},
		"aws_eks_node_group": {
			read: "eks:DescribeNodegroup DescribeUpdate ListNodegroups ListUpdates autoscaling:DescribeAutoScalingGroups ec2:DescribeKeyPairs " +
				"DescribeLaunchTemplates DescribeLaunchTemplateVersions DescribeRouteTables DescribeSecurityGroups DescribeSubnets DescribeVpcs" + checksRole,
			write:  launches + "DeleteTags " + tagsInEKS + "CreateNodegroup UpdateNodegroupConfig UpdateNodegroupVersion DeleteNodegroup",
			passes: "ec2 eks", links: "autoscaling eks-nodegroup spot",
		},
		"aws_eks_fargate_profile": {
			read:   "eks:DescribeFargateProfile ListFargateProfiles iam:GetRole",
			write:  tagsInEKS + "CreateFargateProfile DeleteFargateProfile",
			passes: "eks eks-fargate-pods", links: "eks-fargate",
		},
		"aws_eks_addon": {
			read:   "eks:DescribeAddon DescribeUpdate DescribePodIdentityAssociation iam:GetRole",
			write:  tagsInEKS + "CreateAddon UpdateAddon DeleteAddon CreatePodIdentityAssociation UpdatePodIdentityAssociation DeletePodIdentityAssociation",
			passes: "eks pods.eks",
		},
		"aws_eks_pod_identity_association": {
			read:   "eks:DescribePodIdentityAssociation ListPodIdentityAssociations iam:GetRole",
			write:  tagsInEKS + "CreatePodIdentityAssociation UpdatePodIdentityAssociation DeletePodIdentityAssociation",
			passes: "pods.eks",
		},
		"aws_eks_access_entry": {
			read:  "eks:DescribeAccessEntry ListAccessEntries",
			write: tagsInEKS + "CreateAccessEntry UpdateAccessEntry DeleteAccessEntry", passes: "eks",
		},
		"aws_eks_access_policy_association": {read: "eks:ListAssociatedAccessPolicies", write: "eks:AssociateAccessPolicy DisassociateAccessPolicy"},
		"aws_eks_identity_provider_config": {
			read:  "eks:DescribeIdentityProviderConfig DescribeUpdate",
			write: tagsInEKS + "AssociateIdentityProviderConfig DisassociateIdentityProviderConfig",
		},
		"helm_release": {narrow: func(g *grants, b *tfmodel.Block) {
			if b.Get("chart").Is("karpenter") { // for the sweep of what it leaves
				g.add(need{write: "ec2:TerminateInstances DeleteLaunchTemplate"})
			}
		}},
	})
}
