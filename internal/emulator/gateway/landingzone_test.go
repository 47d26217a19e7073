package gateway_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/drydock/drydock/internal/emulator/gateway"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

func TestGuardrails(t *testing.T) {
	const boundary, role, denied = "arn:aws:iam::111122223333:policy/b", "arn:aws:iam::111122223333:role/r", "AccessDenied"
	b, ctx := newBench(t, map[string]string{
		"CreateAccessKey": "<AccessKey><UserName>ann</UserName><AccessKeyId>ANN</AccessKeyId><SecretAccessKey>s</SecretAccessKey></AccessKey>",
		"CreateRole":      "", "AssumeRole": "",
	}), t.Context()
	ok(b.IAM.CreateAccessKey(ctx, nil))
	ann := awsclient.LocalAs(b.url, "us-west-2", aws.Credentials{AccessKeyID: "ANN", SecretAccessKey: "s"}, awsclient.Login{})
	b.gateway.RequireBoundary(boundary)
	b.gateway.RequireSession(role, gateway.Session{ExternalID: "id", Name: "ci"})

	create := func(policy *string) (*iam.CreateRoleOutput, error) {
		return ann.IAM.CreateRole(ctx, &iam.CreateRoleInput{RoleName: new("r"), AssumeRolePolicyDocument: new("{}"), PermissionsBoundary: policy})
	}
	ok(create(new(boundary)))
	equal(t, "no boundary", code(create(nil)), denied)
	equal(t, "another boundary", code(create(new(boundary+"2"))), denied)
	removal := &iam.DeleteRolePermissionsBoundaryInput{RoleName: new("r")}
	equal(t, "removing it", code(ann.IAM.DeleteRolePermissionsBoundary(ctx, removal)), denied)

	assume := func(id *string, name string) (*sts.AssumeRoleOutput, error) {
		return ann.STS.AssumeRole(ctx, &sts.AssumeRoleInput{RoleArn: new(role), ExternalId: id, RoleSessionName: &name})
	}
	ok(assume(new("id"), "ci"))
	equal(t, "no external id", code(assume(nil, "ci")), denied)
	equal(t, "another session", code(assume(new("id"), "me")), denied)
}
