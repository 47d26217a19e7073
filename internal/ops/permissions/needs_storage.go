package permissions

import "github.com/drydock/drydock/internal/terraform/tfmodel"

const (
	tagsInEFS = "elasticfilesystem:TagResource UntagResource "
	// placesInterfaces is what a service does in the caller's name, to have an address in a subnet.
	placesInterfaces = " ec2:CreateNetworkInterface DeleteNetworkInterface ModifyNetworkInterfaceAttribute DescribeNetworkInterfaces " +
		"DescribeNetworkInterfaceAttribute DescribeSecurityGroups DescribeSubnets DescribeVpcs"
	usesKey = " kms:CreateGrant DescribeKey GenerateDataKeyWithoutPlaintext"
)

func init() {
	register(map[string]need{
		"aws_s3_bucket": {
			read: "s3:ListAllMyBuckets GetAccelerateConfiguration GetBucketAcl GetBucketCORS GetBucketLogging GetBucketObjectLockConfiguration " +
				"GetBucketPolicy GetBucketRequestPayment GetBucketTagging GetBucketVersioning GetBucketWebsite GetEncryptionConfiguration " +
				"GetLifecycleConfiguration GetReplicationConfiguration ListTagsForResource",
			narrow: func(g *grants, b *tfmodel.Block) {
				bucket := g.bucketOf(b)
				g.read.on("s3:ListBucket ListBucketVersions", bucket)
				g.write.on("s3:CreateBucket DeleteBucket PutBucketTagging TagResource UntagResource", bucket)
				g.write.on("s3:DeleteObject DeleteObjectVersion", bucket+"/*") // which a destroy empties once it is unprotected
			},
		},
		"aws_s3_bucket_policy":                               ofBucket("s3:GetBucketPolicy", "s3:PutBucketPolicy DeleteBucketPolicy"),
		"aws_s3_bucket_public_access_block":                  ofBucket("s3:GetBucketPublicAccessBlock", "s3:PutBucketPublicAccessBlock"),
		"aws_s3_bucket_server_side_encryption_configuration": ofBucket("s3:GetEncryptionConfiguration", "s3:PutEncryptionConfiguration"),
		"aws_s3_bucket_versioning":                           ofBucket("s3:GetBucketVersioning", "s3:PutBucketVersioning"),
		"aws_s3_bucket_lifecycle_configuration":              ofBucket("s3:GetLifecycleConfiguration", "s3:PutLifecycleConfiguration"),
		"aws_s3_object": {narrow: func(g *grants, b *tfmodel.Block) {
			bucket := g.bucketOf(b)
			object := bucket + "/" + b.Get("key").With("*")
			g.read.on("s3:GetObject GetObjectTagging", object)
			g.read.on("s3:ListBucket ListBucketVersions", bucket)
			g.write.on("s3:PutObject PutObjectTagging DeleteObject DeleteObjectVersion", object)
			g.write.through("kms:Decrypt GenerateDataKey", "s3")
		}},

		"aws_efs_file_system": {
			read:  "elasticfilesystem:DescribeFileSystems DescribeLifecycleConfiguration ListTagsForResource",
			write: tagsInEFS + "CreateFileSystem UpdateFileSystem PutLifecycleConfiguration DeleteFileSystem" + usesKey, links: "elasticfilesystem",
		},
		"aws_efs_backup_policy": {read: "elasticfilesystem:DescribeBackupPolicy", write: "elasticfilesystem:PutBackupPolicy", links: "backup"},
		"aws_efs_file_system_policy": {
			read: "elasticfilesystem:DescribeFileSystemPolicy", write: "elasticfilesystem:PutFileSystemPolicy DeleteFileSystemPolicy",
		},
		"aws_efs_access_point": {read: "elasticfilesystem:DescribeAccessPoints", write: tagsInEFS + "CreateAccessPoint DeleteAccessPoint"},
		"aws_efs_mount_target": {
			read:  "elasticfilesystem:DescribeMountTargets DescribeMountTargetSecurityGroups ec2:DescribeNetworkInterfaceAttribute DescribeSubnets",
			write: "elasticfilesystem:CreateMountTarget ModifyMountTargetSecurityGroups DeleteMountTarget" + placesInterfaces,
		},

		"aws_fsx_lustre_file_system": {
			read: "fsx:DescribeFileSystems ListTagsForResource",
			write: "fsx:CreateFileSystem UpdateFileSystem DeleteFileSystem TagResource UntagResource ec2:GetSecurityGroupsForVpc" +
				placesInterfaces + usesKey,
			links: "fsx",
		},
		"aws_fsx_data_repository_association": {
			read:  "fsx:DescribeDataRepositoryAssociations DescribeDataRepositoryTasks cloudwatch:GetMetricStatistics",
			write: "fsx:CreateDataRepositoryAssociation UpdateDataRepositoryAssociation DeleteDataRepositoryAssociation TagResource UntagResource",
			links: "s3.data-source.lustre.fsx",
			narrow: func(g *grants, b *tfmodel.Block) {
				g.write.on("iam:AttachRolePolicy PutRolePolicy", g.arn("iam", "", g.account, "role/aws-service-role/s3.data-source.lustre.fsx.amazonaws.com/*"))
				g.write.on("s3:ListBucket GetBucketPolicy PutBucketPolicy", g.bucketAt(b.Get("data_repository_path")))
			},
		},
	})
}

func ofBucket(read, write string) need {
	return need{read: read, narrow: func(g *grants, b *tfmodel.Block) { g.write.on(write, g.bucketOf(b)) }}
}
