package gateway

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"github.com/drydock/drydock/internal/emulator/limitation"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// lustre is FSx for Lustre. moto's file systems never turn AVAILABLE, and it has no links to S3.
type lustre struct {
	place       awsclient.Place
	dependents  *dependents
	ec2         *ec2.Client
	made        int
	fileSystems map[string]*types.FileSystem
	links       map[string]*types.DataRepositoryAssociation
	// backlogs holds the age of each file system's oldest change that is not in S3.
	backlogs map[string]time.Duration
}

func newLustre(place awsclient.Place, own *dependents, direct *ec2.Client) *lustre {
	return &lustre{
		place: place, dependents: own, ec2: direct,
		fileSystems: map[string]*types.FileSystem{}, links: map[string]*types.DataRepositoryAssociation{}, backlogs: map[string]time.Duration{},
	}
}

func (l *lustre) patches() patches {
	return patches{
		getMetricStatistics: l.measure,
		{"fsx", "CreateFileSystem"}: func(ctx context.Context, c *call) (*reply, error) {
			return typed(func(in *fsx.CreateFileSystemInput) (fsx.CreateFileSystemOutput, *refusal) { return l.create(ctx, in) })(ctx, c)
		},
		{"fsx", "DescribeFileSystems"}:                typed(l.describe),
		{"fsx", "UpdateFileSystem"}:                   typed(l.update),
		{"fsx", "DeleteFileSystem"}:                   typed(l.delete),
		{"fsx", "CreateDataRepositoryAssociation"}:    typed(l.link),
		{"fsx", "DescribeDataRepositoryAssociations"}: typed(l.describeLinks),
		{"fsx", "UpdateDataRepositoryAssociation"}:    typed(l.updateLink),
		{"fsx", "DeleteDataRepositoryAssociation"}:    typed(l.unlink),
		{"fsx", "ListTagsForResource"}:                typed(l.listTags),
		{"fsx", "TagResource"}:                        typed(l.tag),
		{"fsx", "UntagResource"}:                      typed(l.untag),
	}
}

func (l *lustre) identify(prefix, kind string) (id, arn *string) {
	l.made++
	id = new(fmt.Sprintf("%s-%017x", prefix, l.made))
	return id, new(fmt.Sprintf("arn:%s:fsx:%s:%s:%s/%s", l.place.Partition(), l.place.Region, l.place.Account, kind, *id))
}

func (l *lustre) find(id *string) (*types.FileSystem, *refusal) {
	if found := l.fileSystems[aws.ToString(id)]; found != nil {
		return found, nil
	}
	return nil, &refusal{"FileSystemNotFound", "File system '" + aws.ToString(id) + "' does not exist."}
}

func (l *lustre) create(ctx context.Context, in *fsx.CreateFileSystemInput) (out fsx.CreateFileSystemOutput, _ *refusal) {
	asked := in.LustreConfiguration
	if in.FileSystemType != types.FileSystemTypeLustre || asked == nil {
		return out, &refusal{limitation.Code, "the rehearsal's FSx has only Lustre"}
	}
	id, arn := l.identify("fs", "file-system")
	out.FileSystem = &types.FileSystem{
		FileSystemId: id, ResourceARN: arn, OwnerId: &l.place.Account, DNSName: new(*id + ".fsx.invalid"),
		Lifecycle: types.FileSystemLifecycleAvailable, FileSystemType: in.FileSystemType, FileSystemTypeVersion: in.FileSystemTypeVersion,
		StorageCapacity: in.StorageCapacity, StorageType: in.StorageType, SubnetIds: in.SubnetIds, KmsKeyId: in.KmsKeyId, Tags: in.Tags,
		LustreConfiguration: &types.LustreFileSystemConfiguration{
			MountName: new(fmt.Sprintf("mount%03d", l.made)), DeploymentType: asked.DeploymentType, DriveCacheType: asked.DriveCacheType,
			PerUnitStorageThroughput: asked.PerUnitStorageThroughput, ThroughputCapacity: asked.ThroughputCapacity, EfaEnabled: asked.EfaEnabled,
			DataCompressionType: asked.DataCompressionType, DataReadCacheConfiguration: asked.DataReadCacheConfiguration,
		},
	}
	if metadata := asked.MetadataConfiguration; metadata != nil {
		out.FileSystem.LustreConfiguration.MetadataConfiguration = &types.FileSystemLustreMetadataConfiguration{
			Mode: metadata.Mode, Iops: cmp.Or(metadata.Iops, new(int32(1500))),
		}
	}
	if refused := cmp.Or(checkSize(in.StorageType, aws.ToInt32(in.StorageCapacity), out.FileSystem.LustreConfiguration), l.checkPorts(ctx, in)); refused != nil {
		return out, refused
	}
	l.fileSystems[*id] = out.FileSystem
	l.dependents.occupy("file system "+*id, slices.Concat(in.SubnetIds, in.SecurityGroupIds)...)
	return out, nil
}

func (l *lustre) describe(in *fsx.DescribeFileSystemsInput) (out fsx.DescribeFileSystemsOutput, _ *refusal) {
	ids := in.FileSystemIds
	if len(ids) == 0 {
		ids = slices.Sorted(maps.Keys(l.fileSystems))
	}
	for _, id := range ids {
		found, refused := l.find(&id)
		if refused != nil {
			return out, refused
		}
		out.FileSystems = append(out.FileSystems, *found)
	}
	return out, nil
}

func (l *lustre) update(in *fsx.UpdateFileSystemInput) (out fsx.UpdateFileSystemOutput, refused *refusal) {
	if out.FileSystem, refused = l.find(in.FileSystemId); refused != nil {
		return out, refused
	}
	now, capacity := *out.FileSystem.LustreConfiguration, cmp.Or(in.StorageCapacity, out.FileSystem.StorageCapacity)
	if asked := in.LustreConfiguration; asked != nil {
		now.PerUnitStorageThroughput = cmp.Or(asked.PerUnitStorageThroughput, now.PerUnitStorageThroughput)
		now.ThroughputCapacity = cmp.Or(asked.ThroughputCapacity, now.ThroughputCapacity)
		now.DataCompressionType = cmp.Or(asked.DataCompressionType, now.DataCompressionType)
		now.DataReadCacheConfiguration = cmp.Or(asked.DataReadCacheConfiguration, now.DataReadCacheConfiguration)
		if metadata := asked.MetadataConfiguration; metadata != nil {
			now.MetadataConfiguration = &types.FileSystemLustreMetadataConfiguration{Mode: metadata.Mode, Iops: metadata.Iops}
		}
	}
	if refused = checkSize(out.FileSystem.StorageType, aws.ToInt32(capacity), &now); refused == nil {
		out.FileSystem.StorageCapacity, out.FileSystem.LustreConfiguration = capacity, &now
	}
	return out, refused
}

// delete always answers that the file system is gone. Told of a deletion under
// way, the provider would wait ten minutes before it first looked.
func (l *lustre) delete(in *fsx.DeleteFileSystemInput) (out fsx.DeleteFileSystemOutput, refused *refusal) {
	id := aws.ToString(in.FileSystemId)
	delete(l.fileSystems, id)
	l.dependents.release("file system " + id)
	maps.DeleteFunc(l.links, func(_ string, link *types.DataRepositoryAssociation) bool { return *link.FileSystemId == id })
	_, refused = l.find(&id)
	return out, refused
}
