package sweep

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
)

// data finds the cluster's volumes and snapshots, which are in no VPC and block nothing.
func (s *Sweeper) data(ctx context.Context) ([]thing, error) {
	var found []thing
	add := func(kind string, id *string, size *int32, list []types.Tag) {
		item := thing{kind: kind, id: aws.ToString(id), note: fmt.Sprintf("%d GiB", aws.ToInt32(size))}
		if own := awsclient.Tags(list); own["kubernetes.io/created-for/pvc/name"] != "" {
			item = item.noting("claim " + own["kubernetes.io/created-for/pvc/namespace"] + "/" + own["kubernetes.io/created-for/pvc/name"])
		}
		if !slices.ContainsFunc(found, func(t thing) bool { return t.id == item.id }) {
			found = append(found, item)
		}
	}
	for _, filter := range [][]types.Filter{
		awsclient.Filter("tag:"+clusterTagPrefix+s.Cluster, "owned"), awsclient.Filter("tag:ebs.csi.aws.com/cluster-name", s.Cluster),
	} {
		volumes, err := awsclient.All(ctx, ec2.NewDescribeVolumesPaginator(s.AWS.EC2, &ec2.DescribeVolumesInput{
			Filters: filter, MaxResults: aws.Int32(pageSize), IncludeManagedResources: includeHidden,
		}),
			func(page *ec2.DescribeVolumesOutput) []types.Volume { return page.Volumes })
		if err != nil {
			return found, err
		}
		for _, volume := range volumes {
			add("volume", volume.VolumeId, volume.Size, volume.Tags)
		}
		snapshots, err := awsclient.All(ctx, ec2.NewDescribeSnapshotsPaginator(s.AWS.EC2, &ec2.DescribeSnapshotsInput{
			Filters: filter, OwnerIds: []string{s.Account}, MaxResults: aws.Int32(pageSize),
		}), func(page *ec2.DescribeSnapshotsOutput) []types.Snapshot { return page.Snapshots })
		if err != nil {
			return found, err
		}
		for _, snapshot := range snapshots {
			add("snapshot", snapshot.SnapshotId, snapshot.VolumeSize, snapshot.Tags)
		}
	}
	return found, nil
}
