// Package awsclient makes the AWS SDK's clients for the services that Drydock uses.
package awsclient

import (
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/pricing"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// Clients reach one region of one account.
type Clients struct {
	AutoScaling    *autoscaling.Client
	CloudFormation *cloudformation.Client
	CloudWatch     *cloudwatch.Client
	FSx            *fsx.Client
	EC2            *ec2.Client
	EKS            *eks.Client
	IAM            *iam.Client
	KMS            *kms.Client
	Logs           *cloudwatchlogs.Client
	S3             *s3.Client
	EFS            *efs.Client
	Secrets        *secretsmanager.Client
	Pricing        *pricing.Client
	SSM            *ssm.Client
	STS            *sts.Client
	// ELB is for classic load balancers, and ELBv2 for the others.
	ELB   *elb.Client
	ELBv2 *elbv2.Client
}

// Local returns clients for an emulator. They read nothing from the
// environment or from ~/.aws, so they cannot reach a real account.
func Local(endpoint, region string) *Clients {
	return LocalAs(endpoint, region, aws.Credentials{AccessKeyID: "rehearsal", SecretAccessKey: "rehearsal"}, Login{})
}

// LocalAs is Local with keys that the emulator has issued, and with the login's role, if it has one.
func LocalAs(endpoint, region string, keys aws.Credentials, login Login) *Clients {
	return fromConfig(assuming(login, aws.Config{
		Region:           region,
		BaseEndpoint:     &endpoint,
		Credentials:      credentials.StaticCredentialsProvider{Value: keys},
		HTTPClient:       &http.Client{Transport: &http.Transport{}},
		RetryMaxAttempts: 1,
	}))
}

func fromConfig(cfg aws.Config) *Clients {
	return &Clients{
		AutoScaling:    autoscaling.NewFromConfig(cfg),
		CloudFormation: cloudformation.NewFromConfig(cfg),
		CloudWatch:     cloudwatch.NewFromConfig(cfg),
		FSx:            fsx.NewFromConfig(cfg),
		EC2:            ec2.NewFromConfig(cfg),
		EKS:            eks.NewFromConfig(cfg),
		IAM:            iam.NewFromConfig(cfg),
		KMS:            kms.NewFromConfig(cfg),
		Logs:           cloudwatchlogs.NewFromConfig(cfg),
		S3:             s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true }),
		EFS:            efs.NewFromConfig(cfg),
		Secrets:        secretsmanager.NewFromConfig(cfg),
		Pricing:        pricing.NewFromConfig(cfg, func(o *pricing.Options) { o.Region = "us-east-1" }), // which has every region's prices
		SSM:            ssm.NewFromConfig(cfg),
		STS:            sts.NewFromConfig(cfg),
		ELB:            elb.NewFromConfig(cfg),
		ELBv2:          elbv2.NewFromConfig(cfg),
	}
}
