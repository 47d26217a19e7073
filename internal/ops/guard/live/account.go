// Package live answers the guard's questions from AWS and Kubernetes. It only reads.
package live

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/drydock/drydock/internal/ops/guard"
	"github.com/drydock/drydock/internal/ops/lustreexports"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/tfstate"
)

type account struct {
	*awsclient.Clients
	settings hook.Guard
	caller   string
	// state reads the states, as the backend would.
	state *s3.Client
}

// Login returns the way to a target's account.
func Login(t hook.Target) awsclient.Login {
	return awsclient.Login{Region: t.Region, Profile: t.Profile, Role: t.Role, ExternalID: t.ExternalID, SessionName: t.SessionName}
}

// Connect signs in as the stacks' AWS provider does.
func Connect(ctx context.Context, settings hook.Guard) (guard.Account, error) {
	return Through(ctx, settings, func(login awsclient.Login) (*awsclient.Clients, error) {
		clients, _, err := awsclient.Connect(ctx, login)
		return clients, err
	})
}

// Through signs in by other means.
func Through(ctx context.Context, settings hook.Guard, signIn func(awsclient.Login) (*awsclient.Clients, error)) (guard.Account, error) {
	login := Login(settings.Target)
	login.Account = settings.Account
	clients, err := signIn(login)
	if err != nil {
		return nil, err
	}
	state := clients
	if settings.State != nil {
		login = Login(*settings.State)
		login.Region = settings.Region
		if state, err = signIn(login); err != nil {
			return nil, fmt.Errorf("cannot act as the state's role: %w", err)
		}
	}
	identity, err := clients.STS.GetCallerIdentity(ctx, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot sign in to AWS; check your credentials, profile and role (%w)", err)
	}
	return &account{Clients: clients, settings: settings, caller: aws.ToString(identity.Arn), state: state.S3}, nil
}

func (a *account) Caller() string { return a.caller }

func (a *account) Bucket(name, region string) tfstate.Store {
	return tfstate.Bucket{Client: a.state, Name: name, Region: region}
}

func (a *account) ClusterVersion(ctx context.Context, name string) (string, error) {
	described, err := a.EKS.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if err != nil {
		return "", unlessGone(err)
	}
	return aws.ToString(described.Cluster.Version), nil
}

// unlessGone drops the error for something that has been deleted behind Terraform's back.
func unlessGone(err error) error {
	if code := awsclient.Code(err); code == "ResourceNotFoundException" || code == "NoSuchBucket" {
		return nil
	}
	return err
}

func (a *account) Size(ctx context.Context, group tfstate.Resource) (size int, _ error) {
	var names []string
	if group.Type == "aws_autoscaling_group" {
		names = []string{group.Text("name")}
	} else {
		described, err := a.EKS.DescribeNodegroup(ctx, &eks.DescribeNodegroupInput{
			ClusterName: new(group.Text("cluster_name")), NodegroupName: new(group.Text("node_group_name")),
		})
		if err != nil {
			return 0, unlessGone(err)
		}
		size = int(aws.ToInt32(described.Nodegroup.ScalingConfig.DesiredSize))
		// The autoscaler sets the size of the Auto Scaling group, and EKS learns of it later.
		if resources := described.Nodegroup.Resources; resources != nil {
			for _, scalingGroup := range resources.AutoScalingGroups {
				names = append(names, aws.ToString(scalingGroup.Name))
			}
		}
	}
	if len(names) == 0 {
		return size, nil
	}
	described, err := a.AutoScaling.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: names})
	if err != nil {
		return 0, err
	}
	for _, scalingGroup := range described.AutoScalingGroups {
		size = max(size, int(aws.ToInt32(scalingGroup.DesiredCapacity)))
	}
	return size, nil
}

func (a *account) Empty(ctx context.Context, r tfstate.Resource) (bool, error) {
	if r.Type == "aws_cloudwatch_log_group" {
		listed, err := a.Logs.DescribeLogStreams(ctx, &cloudwatchlogs.DescribeLogStreamsInput{LogGroupName: new(r.Text("name")), Limit: new(int32(1))})
		return err != nil || len(listed.LogStreams) == 0, unlessGone(err)
	}
	listed, err := a.S3.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: new(r.Text("bucket")), MaxKeys: new(int32(1))})
	return err != nil || len(listed.Versions)+len(listed.DeleteMarkers) == 0, unlessGone(err)
}

func (a *account) PendingExports(ctx context.Context, fileSystemID, linkID string) (string, error) {
	return lustreexports.Pending(ctx, a.Clients, fileSystemID, linkID)
}
