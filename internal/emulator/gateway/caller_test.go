package gateway_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

func TestSTSKnowsARecastUserAsTheClusterDoes(t *testing.T) {
	for principal, want := range map[string]string{
		"arn:aws:iam::111122223333:role/teams/admin": "arn:aws:sts::111122223333:assumed-role/admin/ann",
		"arn:aws:iam::111122223333:user/staff/bob":   "arn:aws:iam::111122223333:user/staff/bob",
	} {
		b, ctx := newBench(t, map[string]string{
			"CreateAccessKey":   "<AccessKey><UserName>ann</UserName><AccessKeyId>ANN</AccessKeyId></AccessKey>",
			"GetCallerIdentity": "<Arn>arn:aws:iam::111122223333:user/ann</Arn>",
		}), t.Context()
		ok(b.IAM.CreateAccessKey(ctx, nil))
		b.gateway.Recast("ann", principal)
		caller := ok(b.STS.GetCallerIdentity(ctx, nil, func(o *sts.Options) { o.Credentials = credentials.NewStaticCredentialsProvider("ANN", "-", "") }))
		equal(t, "the caller", *caller.Arn, want)
	}
}
