// Package refreshwait follows an instance refresh, which Terraform starts and never looks at again.
package refreshwait

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"
)

var underWay = []types.InstanceRefreshStatus{"Pending", "InProgress", "Baking", "Cancelling", "RollbackInProgress"}

// Wait returns once the group's last refresh has ended. It fails if that has left an instance on an older template.
func Wait(ctx context.Context, client *autoscaling.Client, group string, poll time.Duration, out io.Writer) error {
	for said := ""; ; {
		listed, err := client.DescribeInstanceRefreshes(ctx, &autoscaling.DescribeInstanceRefreshesInput{AutoScalingGroupName: &group, MaxRecords: new(int32(1))})
		if err != nil {
			return fmt.Errorf("cannot follow the refresh of %s, which goes on; deploy again to wait for it: %w", group, err)
		}
		if len(listed.InstanceRefreshes) == 0 || listed.InstanceRefreshes[0].Status == types.InstanceRefreshStatusSuccessful {
			return nil
		}
		last := listed.InstanceRefreshes[0]
		if !slices.Contains(underWay, last.Status) {
			return explain(ctx, client, group, last)
		}
		if now := fmt.Sprintf("Waiting: %s has %d instances left to replace", group, aws.ToInt32(last.InstancesToUpdate)); now != said {
			said = now
			fmt.Fprintln(out, now)
		}
		select {
		case <-ctx.Done():
		case <-time.After(poll):
		}
	}
}

// explain passes over a refresh that ended badly, if its work has been done since.
func explain(ctx context.Context, client *autoscaling.Client, group string, last types.InstanceRefresh) error {
	described, err := client.DescribeAutoScalingGroups(ctx, &autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{group}})
	if err != nil {
		return err
	}
	version := func(template *types.LaunchTemplateSpecification) string {
		if template == nil {
			return ""
		}
		return aws.ToString(template.Version)
	}
	for _, now := range described.AutoScalingGroups {
		if slices.ContainsFunc(now.Instances, func(i types.Instance) bool { return version(i.LaunchTemplate) != version(now.LaunchTemplate) }) {
			return fmt.Errorf("the refresh of %s is %s, and older instances still run: %s\nUndo the change. Or mend the cause, run this, and deploy again:\n"+
				"  aws autoscaling start-instance-refresh --region %s --auto-scaling-group-name %s --preferences MinHealthyPercentage=100,MaxHealthyPercentage=110,SkipMatching=true",
				group, last.Status, aws.ToString(last.StatusReason), client.Options().Region, group)
		}
	}
	return nil
}
