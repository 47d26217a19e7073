package permissions

import (
	"strings"

	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func init() {
	register(map[string]need{
		"data.aws_caller_identity":     {},
		"data.aws_partition":           {},
		"data.aws_service_principal":   {},
		"data.aws_iam_session_context": {read: "iam:GetRole"},
		"data.aws_ecr_authorization_token": {
			read: "ecr:GetAuthorizationToken BatchGetImage GetDownloadUrlForLayer", // Helm pulls with the caller's rights
		},
		"data.aws_ssm_parameter": {narrow: func(g *grants, b *tfmodel.Block) {
			switch name := b.Get("name").With("*"); {
			case strings.HasPrefix(name, "/aws/service/"):
				g.read.on("ssm:GetParameter", g.arn("ssm", "*", "", "parameter/aws/service/*"))
			case strings.HasPrefix(name, "arn:"):
				g.read.on("ssm:GetParameter", name)
			default:
				name, _, _ = strings.Cut(name, ":") // which a version or a label follows
				g.read.on("ssm:GetParameter", g.own("ssm", "parameter/"+strings.TrimPrefix(name, "/")))
			}
		}},
		"data.aws_secretsmanager_secret_version": {narrow: func(g *grants, b *tfmodel.Block) {
			secret := b.Get("secret_id").With("*")
			if strings.HasPrefix(secret, "arn:") {
				g.read.on("secretsmanager:GetSecretValue DescribeSecret", secret)
			} else {
				secret = g.own("secretsmanager", "secret:"+secret)
			}
			g.read.on("secretsmanager:GetSecretValue DescribeSecret", secret+"-??????")
		}},

		"aws_iam_role": {
			read: "iam:GetRole GetRolePolicy ListRoles ListRolePolicies ListAttachedRolePolicies ListInstanceProfilesForRole",
			write: "iam:CreateRole UpdateRole UpdateRoleDescription UpdateAssumeRolePolicy DeleteRole TagRole UntagRole " +
				"PutRolePermissionsBoundary DeleteRolePermissionsBoundary RemoveRoleFromInstanceProfile",
		},
		"aws_iam_role_policy":            {read: "iam:GetRolePolicy", write: "iam:PutRolePolicy DeleteRolePolicy"},
		"aws_iam_role_policy_attachment": {read: "iam:ListAttachedRolePolicies", write: "iam:AttachRolePolicy DetachRolePolicy"},
		"aws_iam_instance_profile": {
			read: "iam:GetInstanceProfile ListInstanceProfiles GetRole",
			write: "iam:CreateInstanceProfile DeleteInstanceProfile TagInstanceProfile UntagInstanceProfile " +
				"AddRoleToInstanceProfile RemoveRoleFromInstanceProfile",
			passes: "ec2",
		},
		"aws_iam_openid_connect_provider": {
			read: "iam:GetOpenIDConnectProvider ListOpenIDConnectProviders",
			write: "iam:CreateOpenIDConnectProvider DeleteOpenIDConnectProvider TagOpenIDConnectProvider UntagOpenIDConnectProvider " +
				"UpdateOpenIDConnectProviderThumbprint",
		},
		"aws_kms_key": {
			read:  "kms:DescribeKey GetKeyPolicy GetKeyRotationStatus ListKeys ListResourceTags",
			write: "kms:CreateKey EnableKeyRotation PutKeyPolicy UpdateKeyDescription ScheduleKeyDeletion TagResource UntagResource",
		},
		"aws_secretsmanager_secret": {
			read:  "secretsmanager:DescribeSecret GetResourcePolicy ListSecrets",
			write: "secretsmanager:CreateSecret UpdateSecret DeleteSecret TagResource UntagResource",
			narrow: func(g *grants, b *tfmodel.Block) {
				// Terraform never reads it. The operator's commands do.
				g.write.on("secretsmanager:GetSecretValue", g.own("secretsmanager", "secret:"+b.Get("name_prefix").Or(b.Get("name")).With("*")+"*"))
				if !b.Get("kms_key_id").Absent() {
					g.write.through("kms:Decrypt GenerateDataKey", "secretsmanager")
				}
			},
		},
	})
}
