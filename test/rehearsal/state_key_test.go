//go:build rehearsal

package rehearsal_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

func TestStateIsEncryptedWithTheBucketsKeyOrTheGivenOne(t *testing.T) {
	t.Parallel()
	const keys = "arn:aws:kms:us-west-2:123456789012:key/00000000-0000-4000-8000-00000000000"
	const buckets, given = keys + "1", keys + "2"
	for name, c := range map[string]struct{ setting, want string }{"default": {"", buckets}, "given": {", kmsKeyArn: '" + given + "'", given}} {
		t.Run(name, func(t *testing.T) {
			a, ctx, bucket := newAccount(t, "state: {s3: {bucket: sealed"+c.setting+"}}\n").lean(), t.Context(), new("sealed")
			answered(a.AWS.S3.CreateBucket(ctx, &s3.CreateBucketInput{Bucket: bucket, CreateBucketConfiguration: &types.CreateBucketConfiguration{LocationConstraint: "us-west-2"}}))
			answered(a.AWS.S3.PutBucketEncryption(ctx, &s3.PutBucketEncryptionInput{Bucket: bucket, ServerSideEncryptionConfiguration: &types.ServerSideEncryptionConfiguration{
				Rules: []types.ServerSideEncryptionRule{{ApplyServerSideEncryptionByDefault: &types.ServerSideEncryptionByDefault{SSEAlgorithm: "aws:kms", KMSMasterKeyID: new(buckets)}}},
			}}))
			succeeds(t, a.command(binary, "deploy", "network", "--auto-approve"))
			state := answered(a.AWS.S3.HeadObject(ctx, &s3.HeadObjectInput{Bucket: bucket, Key: new("plain/us-west-2/network.tfstate")}))
			if got := aws.ToString(state.SSEKMSKeyId); got != c.want {
				t.Errorf("the state has %s with the key %q", state.ServerSideEncryption, got)
			}
		})
	}
}
