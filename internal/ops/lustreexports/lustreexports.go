// Package lustreexports tells whether FSx for Lustre has written a link's changes to S3.
// Export is asynchronous, and what is queued when a link or its file system goes is lost.
package lustreexports

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	metrics "github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// metricLag is how long CloudWatch is given to report on a minute. A queue that
// holds anything is reported, so a longer silence is taken for an empty one.
const metricLag = 5 * time.Minute

// queue is what is known of a link's exports. It is zero if the link is gone or exports nothing.
type queue struct {
	exporting bool
	// pending gives cause and remedy if changes may not have reached S3, and stuck says that waiting does not help.
	pending string
	stuck   bool
	// measured is when the queue was last measured, if lately.
	measured time.Time
}

// Pending says, with the remedy, why a link cannot go yet without loss, or
// returns "" if it can. It does not wait, and can be some minutes behind.
func Pending(ctx context.Context, clients *awsclient.Clients, fileSystemID, associationID string) (reason string, err error) {
	q, err := read(ctx, clients, fileSystemID, associationID)
	return q.pending, err
}

// Wait returns once a link has exported all that was written before the call.
// It fails at once if the link cannot export, and otherwise when ctx ends.
func Wait(ctx context.Context, clients *awsclient.Clients, fileSystemID, associationID string, poll time.Duration, out io.Writer) error {
	began, pending := time.Now().Truncate(time.Second), "CloudWatch has yet to report on the exports of "+fileSystemID
	for said := ""; ; said = pending {
		q, err := read(ctx, clients, fileSystemID, associationID)
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("stopped waiting (%w): %s", ctx.Err(), pending)
		case err != nil:
			return err
		case q.stuck:
			return errors.New(q.pending)
		case q.pending != "":
			pending = q.pending
		case !q.exporting || !q.measured.Before(began) || time.Since(began) > metricLag:
			return nil
		}
		if pending != said {
			fmt.Fprintln(out, "Waiting:", pending)
		}
		select {
		case <-ctx.Done():
		case <-time.After(poll):
		}
	}
}

func read(ctx context.Context, clients *awsclient.Clients, fileSystemID, associationID string) (queue, error) {
	link, err := findExporting(ctx, clients.FSx, associationID)
	if link == nil {
		return queue{}, err
	}
	name := aws.ToString(link.FileSystemPath) + " to " + aws.ToString(link.DataRepositoryPath)
	giveUp := fmt.Sprintf("To give up what is not exported, run `aws fsx delete-data-repository-association --region %s --association-id %s --no-delete-data-in-file-system`",
		clients.FSx.Options().Region, associationID)
	if remedy, broken := remedies[link.Lifecycle]; broken {
		state := string(link.Lifecycle)
		if link.FailureDetails != nil {
			state += " (" + aws.ToString(link.FailureDetails.Message) + ")"
		}
		return queue{exporting: true, stuck: true, pending: fmt.Sprintf("the link from %s is %s, so changes are not reaching S3; %s. %s", name, state, remedy, giveUp)}, nil
	}
	latest, err := oldestQueued(ctx, clients.CloudWatch, fileSystemID)
	q := queue{exporting: true, measured: aws.ToTime(latest.Timestamp)}
	if seconds := aws.ToFloat64(latest.Maximum); seconds > 0 {
		q.pending = fmt.Sprintf("%s has changes that are not in S3 yet, the oldest from %s ago; stop what writes to it, and let the link from %s catch up. %s",
			fileSystemID, time.Duration(seconds*float64(time.Second)).Round(time.Second), name, giveUp)
	}
	return q, err
}

// remedies holds the states in which a link exports nothing.
var remedies = map[types.DataRepositoryLifecycle]string{
	types.DataRepositoryLifecycleMisconfigured: "restore FSx's access to the bucket and its notification there, and the link recovers within 15 minutes",
	types.DataRepositoryLifecycleFailed:        "it cannot recover, so copy the folder's files elsewhere",
}

// findExporting returns nil if the link is gone or going, or exports nothing.
func findExporting(ctx context.Context, api *fsx.Client, id string) (*types.DataRepositoryAssociation, error) {
	out, err := api.DescribeDataRepositoryAssociations(ctx, &fsx.DescribeDataRepositoryAssociationsInput{AssociationIds: []string{id}})
	if _, gone := errors.AsType[*types.DataRepositoryAssociationNotFound](err); gone {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the link %s, which takes fsx:DescribeDataRepositoryAssociations: %w", id, err)
	}
	for _, link := range out.Associations {
		if link.Lifecycle != types.DataRepositoryLifecycleDeleting && link.S3 != nil && link.S3.AutoExportPolicy != nil && len(link.S3.AutoExportPolicy.Events) > 0 {
			return &link, nil
		}
	}
	return nil, nil
}

// oldestQueued returns the latest age of the queue that a file system's links share, or a zero point.
func oldestQueued(ctx context.Context, api *cloudwatch.Client, fileSystemID string) (metrics.Datapoint, error) {
	now := time.Now()
	out, err := api.GetMetricStatistics(ctx, &cloudwatch.GetMetricStatisticsInput{
		Namespace: new("AWS/FSx"), MetricName: new("AgeOfOldestQueuedMessage"),
		Dimensions: []metrics.Dimension{{Name: new("FileSystemId"), Value: &fileSystemID}, {Name: new("Publisher"), Value: new("AutoExport")}},
		StartTime:  new(now.Add(-3 * metricLag)), EndTime: new(now.Add(time.Minute)), Period: new(int32(60)),
		Statistics: []metrics.Statistic{metrics.StatisticMaximum},
	})
	if err != nil {
		return metrics.Datapoint{}, fmt.Errorf("cannot tell whether %s has exported everything, which takes cloudwatch:GetMetricStatistics: %w", fileSystemID, err)
	}
	if len(out.Datapoints) == 0 {
		return metrics.Datapoint{}, nil
	}
	// CloudWatch gives them in no order.
	return slices.MaxFunc(out.Datapoints, func(a, b metrics.Datapoint) int { return aws.ToTime(a.Timestamp).Compare(aws.ToTime(b.Timestamp)) }), nil
}
