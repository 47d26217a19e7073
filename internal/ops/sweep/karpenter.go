package sweep

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

const nodeClassTag = "karpenter.k8s.aws/ec2nodeclass"

// launchedFor reports whether Karpenter made a thing for the cluster, and for no other.
func (t tags) launchedFor(cluster string) bool { return t[nodeClassTag] != "" && t.leftBy(cluster) }

// surveyKarpenter finds the instances and the launch templates that have outlived their controller.
func (s *Sweeper) surveyKarpenter(ctx context.Context, found *survey) error {
	filters := append(awsclient.Filter("instance-state-name", "pending", "running", "stopping", "stopped"), awsclient.Filter("vpc-id", s.VpcID)...)
	reservations, err := awsclient.All(ctx, ec2.NewDescribeInstancesPaginator(s.AWS.EC2, &ec2.DescribeInstancesInput{
		Filters: append(filters, awsclient.Filter("tag-key", nodeClassTag)...), MaxResults: aws.Int32(pageSize), IncludeManagedResources: includeHidden,
	}), func(page *ec2.DescribeInstancesOutput) []types.Reservation { return page.Reservations })
	if err != nil {
		return fmt.Errorf("cannot list instances: %w", err)
	}
	for _, reservation := range reservations {
		for _, instance := range reservation.Instances {
			id, own := aws.ToString(instance.InstanceId), tags(awsclient.Tags(instance.Tags))
			if !own.launchedFor(s.Cluster) || aws.ToString(instance.VpcId) != s.VpcID {
				continue
			}
			found.stopping[id] = true // its interfaces go with it
			found.launched = append(found.launched, thing{"instance", id, "Karpenter's, of " + own[nodeClassTag], terminate(id)})
		}
	}
	// A template costs nothing and blocks nothing, so a caller who may not list them is not stopped.
	templates, _ := awsclient.All(ctx, ec2.NewDescribeLaunchTemplatesPaginator(s.AWS.EC2, &ec2.DescribeLaunchTemplatesInput{
		Filters: awsclient.Filter("tag:karpenter.k8s.aws/cluster", s.Cluster),
	}), func(page *ec2.DescribeLaunchTemplatesOutput) []types.LaunchTemplate { return page.LaunchTemplates })
	for _, template := range templates {
		if id := aws.ToString(template.LaunchTemplateId); tags(awsclient.Tags(template.Tags)).launchedFor(s.Cluster) {
			found.launched = append(found.launched, thing{"launch template", id, "Karpenter's", deleteTemplate(id)})
		}
	}
	return nil
}

func terminate(id string) func(context.Context, *awsclient.Clients) error {
	return func(ctx context.Context, clients *awsclient.Clients) error {
		_, err := clients.EC2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}})
		return err
	}
}

func deleteTemplate(id string) func(context.Context, *awsclient.Clients) error {
	return func(ctx context.Context, clients *awsclient.Clients) error {
		_, err := clients.EC2.DeleteLaunchTemplate(ctx, &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: &id})
		return err
	}
}
