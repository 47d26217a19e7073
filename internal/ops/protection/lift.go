package protection

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// LiftFromCluster turns a cluster's deletion protection off, and waits until EKS has done so.
func LiftFromCluster(ctx context.Context, api *eks.Client, name string) error {
	described, err := api.DescribeCluster(ctx, &eks.DescribeClusterInput{Name: &name})
	if err != nil || !aws.ToBool(described.Cluster.DeletionProtection) {
		return err
	}
	started, err := api.UpdateClusterConfig(ctx, &eks.UpdateClusterConfigInput{Name: &name, DeletionProtection: new(false)})
	if err != nil {
		return err
	}
	for update := started.Update; update.Status != ekstypes.UpdateStatusSuccessful; {
		if update.Status != ekstypes.UpdateStatusInProgress {
			return fmt.Errorf("EKS's update %s ended as %s", aws.ToString(update.Id), update.Status)
		}
		time.Sleep(2 * time.Second)
		now, err := api.DescribeUpdate(ctx, &eks.DescribeUpdateInput{Name: &name, UpdateId: update.Id})
		if err != nil {
			return err
		}
		update = now.Update
	}
	return nil
}

// EmptyBucket deletes every version of every object, as Terraform does for a bucket with force_destroy.
func EmptyBucket(ctx context.Context, api *s3.Client, bucket string) error {
	for {
		page, err := api.ListObjectVersions(ctx, &s3.ListObjectVersionsInput{Bucket: &bucket})
		if err != nil {
			return err
		}
		var objects []s3types.ObjectIdentifier
		for _, version := range page.Versions {
			objects = append(objects, s3types.ObjectIdentifier{Key: version.Key, VersionId: version.VersionId})
		}
		for _, marker := range page.DeleteMarkers {
			objects = append(objects, s3types.ObjectIdentifier{Key: marker.Key, VersionId: marker.VersionId})
		}
		if len(objects) == 0 {
			return nil
		}
		deleted, err := api.DeleteObjects(ctx, &s3.DeleteObjectsInput{Bucket: &bucket, Delete: &s3types.Delete{Objects: objects}})
		if err != nil {
			return err
		}
		if len(deleted.Errors) > 0 {
			return fmt.Errorf("S3 keeps %s: %s", aws.ToString(deleted.Errors[0].Key), aws.ToString(deleted.Errors[0].Message))
		}
	}
}
