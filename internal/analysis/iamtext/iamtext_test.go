package iamtext_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/drydock/drydock/internal/analysis/iamtext"
	"github.com/drydock/drydock/test/verdict"
)

func allow(actions, resources string) iamtext.Statement {
	return iamtext.Statement{Allows: true, Actions: strings.Fields(actions), Resources: strings.Fields(resources)}
}

func TestStatements(t *testing.T) {
	const table = "arn:aws:dynamodb:us-west-2:111122223333:table/orders"
	for _, c := range []struct{ actions, resources, want string }{
		{"s3:GetObject s3:ListBucket", "arn:aws:s3:::b arn:aws:s3:::b/*", ""},
		{"s3:GetObject s3:ListBucket", "arn:aws:s3:::b*", ""},
		{"s3:* s3:get*", "arn:*:s3:::b/home/${aws:username}/*", ""},
		{"dynamodb:Query dynamodb:GetItem", table + " " + table + "/index/*", ""},
		{"logs:PutLogEvents logs:CreateLogStream", "arn:aws:logs:*:*:log-group:/app/web:*", ""},
		{"ecr:BatchGetImage", "arn:aws:ecr:us-east-1:111122223333:repository/team/web", ""},
		{"ssm:GetParameter", "arn:aws:ssm:us-west-2::parameter/aws/service/*", ""},
		{"bedrock:InvokeModel", "arn:aws:bedrock:us-west-2::foundation-model/*", ""},
		{"secretsmanager:GetSecretValue", "arn:aws:secretsmanager:us-west-2:111122223333:secret:db-??????", ""},
		{"sts:AssumeRole", "arn:aws:iam::444455556666:role/team/reader", ""},
		{"elasticloadbalancing:AddTags", "arn:aws:elasticloadbalancing:*:*:listener/net/*/*/*", ""},
		{"* ec2:Describe*", "*", ""},

		{"s3:ListBucket", "arn:aws:s3:::b/*", "warning applies to none … arn:${Partition}:s3:::${BucketName}"},
		{"s3:GetObject", "arn:aws:s3:::b", "warning applies to none … ${ObjectName}"},
		{"s3:GetObject", "arn:aws:s3:us-west-2:111122223333:b/*", "warning applies to none"},
		{"dynamodb:GetItem", table + "/index/*", "warning applies to none"},
		{"dynamodb:GetItem", "arn:aws:dynamodb:::table/orders", "warning applies to none"},
		{"sqs:SendMessage", "arn:aws:sns:us-west-2:111122223333:jobs", "warning applies to none"},
		{"kms:Decrypt", "arn:aws:kms:us-west-2:111122223333:alias/app", "warning applies to none … key/"},
		{"ecr:GetAuthorizationToken", "arn:aws:ecr:*:*:repository/*", `warning no single resource … "*"`},
		{"s3:GetObjects", "*", "warning did you mean s3:GetObject?"},
		{"s3:ListObjectsV2", "*", "warning write s3:ListBucket"},
		{"efs:ClientMount", "*", "warning elasticfilesystem:ClientMount"},
		{"cloudwatch:PutLogEvents", "*", "warning logs:PutLogEvents"},
		{"s3:GetObject", "arn:aws-cn:s3:::b/*", "error partition aws-cn"},
		{"iam:PassRole", "arn:aws:iam:us-west-2:111122223333:role/x", "error has a region"},
		{"sqs:SendMessage", "arn:aws:sqs:us-west-2a:111122223333:jobs", "warning did you mean us-west-2?"},
		{"sqs:SendMessage", "arn:aws:sqs:cn-north-1:111122223333:jobs", "warning not in the partition"},
		{"sqs:SendMessage", "arn:aws:sqs:us-west-2:11112222333:jobs", "warning all 12 digits"},
		{"dynamodb:GetItem", "arn:aws:dynamo:us-west-2:111122223333:table/t", "warning did you mean dynamodb?"},
		{"secretsmanager:GetSecretValue", "arn:aws:secretsmanager:us-west-2:111122223333:secret:db", "warning -??????"},
		{"ssm:GetParameter", "arn:aws:ssm:us-west-2:111122223333:parameter//app/*", "warning two slashes"},
	} {
		verdict.Expect(t, fmt.Sprint(c), iamtext.CheckPolicy([]iamtext.Statement{allow(c.actions, c.resources)}, "us-west-2"), c.want)
	}
}

func TestAnActionThatAnotherStatementAllowsIsNotReported(t *testing.T) {
	statements := []iamtext.Statement{allow("s3:ListBucket s3:GetObject", "arn:aws:s3:::b/*"), allow("s3:List*", "arn:aws:s3:::b")}
	verdict.Expect(t, "two statements", iamtext.CheckPolicy(statements, ""), "")
}

func TestConditions(t *testing.T) {
	for _, c := range []struct{ operator, key, want string }{
		{"ForAnyValue:StringLikeIfExists", "aws:resourcetag/team", ""},
		{"StringEquals", "kms:EncryptionContext:SecretARN", ""},
		{"StringEquals", "oidc.example.com:sub", ""},
		{"StringEqual", "aws:SourceVpc", "error did you mean StringEquals?"},
		{"StringEquals", "aws:SourceVpcId", "warning did you mean aws:SourceVpc"},
	} {
		s := allow("s3:GetObject", "*")
		s.Conditions = map[string][]string{c.operator: {c.key}}
		verdict.Expect(t, fmt.Sprint(c), iamtext.CheckPolicy([]iamtext.Statement{s}, ""), c.want)
	}
}

func TestManagedPolicies(t *testing.T) {
	for name, want := range map[string]string{
		"AmazonS3ReadOnlyAccess":                      "",
		"service-role/AmazonEBSCSIDriverPolicy":       "",
		"AmazonEBSCSIDriverPolicy":                    "error write service-role/AmazonEBSCSIDriverPolicy",
		"aws-service-role/AmazonEKSServiceRolePolicy": "error service-linked",
		"AmazonS3ReadOnly":                            "warning did you mean AmazonS3ReadOnlyAccess?",
	} {
		verdict.Expect(t, name, iamtext.CheckManagedPolicy("arn:*:iam::aws:policy/"+name), want)
	}
	verdict.Expect(t, "one's own", iamtext.CheckManagedPolicy("arn:aws:iam::111122223333:policy/AmazonEBSCSIDriverPolicy"), "")
}
