package rehearsal

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"
)

func (r *Session) seedLustre(ctx context.Context) error {
	lustre := r.platform.Lustre
	if lustre == nil {
		return nil
	}
	buckets := map[string]bool{}
	for _, repository := range lustre.Repositories {
		buckets[repository.Bucket] = true
	}
	delete(buckets, "")
	if state := r.platform.State.S3; state != nil {
		delete(buckets, state.Bucket)
	}
	for _, name := range slices.Sorted(maps.Keys(buckets)) {
		if err := r.createBucket(ctx, name, r.platform.Region); err != nil {
			return err
		}
	}

	existing := lustre.Existing
	if existing == nil {
		return nil
	}
	r.standIn("your file system " + existing.ID + ", by an empty one")
	created, err := r.Stage.AWS.FSx.CreateFileSystem(ctx, &fsx.CreateFileSystemInput{
		FileSystemType: types.FileSystemTypeLustre, SubnetIds: []string{}, LustreConfiguration: &types.CreateFileSystemLustreConfiguration{},
	})
	if err != nil {
		return err
	}
	existing.ID = *created.FileSystem.FileSystemId
	if existing.SecurityGroupID == "" {
		return nil
	}
	group, err := r.Stage.AWS.EC2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{GroupName: new("lustre"), Description: new("lustre")})
	if err == nil {
		existing.SecurityGroupID = *group.GroupId
	}
	return err
}
