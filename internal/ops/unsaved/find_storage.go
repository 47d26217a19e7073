package unsaved

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/efs"
	efstypes "github.com/aws/aws-sdk-go-v2/service/efs/types"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	fsxtypes "github.com/aws/aws-sdk-go-v2/service/fsx/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/drydock/drydock/internal/sys/awsclient"
	"github.com/drydock/drydock/internal/terraform/tfmodel"
)

func init() {
	maps.Copy(finders, map[string]finder{
		"aws_s3_bucket": (*search).bucket, "aws_fsx_lustre_file_system": (*search).lustre, "aws_fsx_data_repository_association": (*search).link,
		"aws_efs_file_system": (*search).fileSystem, "aws_efs_access_point": (*search).accessPoint, "aws_efs_mount_target": (*search).mountTarget,
	})
}

func (s *search) bucket(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	buckets, err := awsclient.All(ctx, s3.NewListBucketsPaginator(s.AWS.S3, &s3.ListBucketsInput{BucketRegion: &s.Config.Region}),
		func(page *s3.ListBucketsOutput) []s3types.Bucket { return page.Buckets })
	return those(buckets, func(one s3types.Bucket) (match, bool) {
		return match{id: *one.Name, made: one.CreationDate}, s.isNamed(ctx, b, "bucket", one.Name)
	}), err
}

// lustre cannot be imported: FSx does not tell its security groups, so every later plan would replace it.
func (s *search) lustre(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	systems, err := awsclient.All(ctx, fsx.NewDescribeFileSystemsPaginator(s.AWS.FSx, nil),
		func(page *fsx.DescribeFileSystemsOutput) []fsxtypes.FileSystem { return page.FileSystems })
	return those(systems, func(f fsxtypes.FileSystem) (match, bool) {
		named := slices.ContainsFunc(f.Tags, func(tag fsxtypes.Tag) bool { return *tag.Key == "Name" && s.is(ctx, tag.Value, b.Get("tags", "Name")) })
		return match{id: *f.FileSystemId, made: f.CreationTime, remove: s.aws("fsx", "delete-file-system", "--file-system-id", *f.FileSystemId)},
			named && slices.Contains(f.SubnetIds, s.text(ctx, b.Get("subnet_ids", "0"))) && f.Lifecycle != fsxtypes.FileSystemLifecycleDeleting
	}), err
}

// link is looked for only on a file system that stays.
func (s *search) link(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	if system, _ := b.Get("file_system_id").Ref(); system != nil && s.saved(system) == nil {
		return nil, nil
	}
	links, err := awsclient.All(ctx, fsx.NewDescribeDataRepositoryAssociationsPaginator(s.AWS.FSx, nil),
		func(page *fsx.DescribeDataRepositoryAssociationsOutput) []fsxtypes.DataRepositoryAssociation {
			return page.Associations
		})
	return those(links, func(l fsxtypes.DataRepositoryAssociation) (match, bool) {
		return match{id: *l.AssociationId, made: l.CreationTime, busy: l.Lifecycle == fsxtypes.DataRepositoryLifecycleCreating},
			s.is(ctx, l.FileSystemId, b.Get("file_system_id")) && s.is(ctx, l.FileSystemPath, b.Get("file_system_path"))
	}), err
}

func (s *search) fileSystem(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	systems, err := awsclient.All(ctx, efs.NewDescribeFileSystemsPaginator(s.AWS.EFS, nil),
		func(page *efs.DescribeFileSystemsOutput) []efstypes.FileSystemDescription { return page.FileSystems })
	return those(systems, func(f efstypes.FileSystemDescription) (match, bool) {
		return match{id: *f.FileSystemId, made: f.CreationTime}, s.is(ctx, f.Name, b.Get("tags", "Name"))
	}), err
}

func (s *search) accessPoint(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	system := s.text(ctx, b.Get("file_system_id"))
	if system == "" {
		return nil, nil
	}
	points, err := awsclient.All(ctx, efs.NewDescribeAccessPointsPaginator(s.AWS.EFS, &efs.DescribeAccessPointsInput{FileSystemId: &system}),
		func(page *efs.DescribeAccessPointsOutput) []efstypes.AccessPointDescription { return page.AccessPoints })
	return those(points, func(p efstypes.AccessPointDescription) (match, bool) {
		return match{id: *p.AccessPointId}, s.is(ctx, p.Name, b.Get("tags", "Name"))
	}), err
}

func (s *search) mountTarget(ctx context.Context, b *tfmodel.Block) ([]match, error) {
	system := s.text(ctx, b.Get("file_system_id"))
	if system == "" {
		return nil, nil
	}
	out, err := s.AWS.EFS.DescribeMountTargets(ctx, &efs.DescribeMountTargetsInput{FileSystemId: &system})
	if err != nil {
		return nil, err
	}
	return those(out.MountTargets, func(t efstypes.MountTargetDescription) (match, bool) {
		return match{id: *t.MountTargetId}, s.is(ctx, t.SubnetId, b.Get("subnet_id"))
	}), nil
}
