package live

import (
	"context"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"github.com/drydock/drydock/internal/ops/guard"
)

func (a *account) ClusterLogs(ctx context.Context, cluster, name string) (guard.LogGroup, error) {
	listed, err := a.Logs.DescribeLogGroups(ctx, &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: &name})
	if err != nil || len(listed.LogGroups) == 0 || aws.ToString(listed.LogGroups[0].LogGroupName) != name { // they are sorted
		return guard.NoLogGroup, err
	}
	if version, err := a.ClusterVersion(ctx, cluster); version != "" || err != nil {
		return guard.Kept, err
	}
	newest, err := a.Logs.DescribeLogStreams(ctx, &cloudwatchlogs.DescribeLogStreamsInput{
		LogGroupName: &name, OrderBy: types.OrderByLastEventTime, Descending: new(true), Limit: new(int32(1)),
	})
	if err != nil {
		return guard.NoLogGroup, unlessGone(err)
	}
	return judgeLogs(listed.LogGroups[0], newest.LogStreams), nil
}

// judgeLogs knows a leftover by its having no retention, and no record from long after it was made.
func judgeLogs(group types.LogGroup, streams []types.LogStream) guard.LogGroup {
	if group.RetentionInDays != nil {
		return guard.Kept
	}
	for _, stream := range streams {
		if aws.ToInt64(stream.LastEventTimestamp)-aws.ToInt64(group.CreationTime) > time.Hour.Milliseconds() {
			return guard.Kept
		}
	}
	return guard.Leftover
}
