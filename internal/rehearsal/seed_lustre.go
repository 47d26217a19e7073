package rehearsal

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"github.com/drydock/drydock/constructs"
)

func (r *Session) seedLustre(ctx context.Context) error {
	for _, fileSystem := range r.platform.Resolve().Lustres() {
		if err := r.seedFileSystem(ctx, fileSystem.Lustre); err != nil {
			return err
		}
	}
	return nil
}

func (r *Session) seedFileSystem(ctx context.Context, lustre *constructs.HyperPodStorageOptions) error {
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
	err := r.replaceID(&existing.ID, func() (*string, error) {
		created, err := r.Stage.AWS.FSx.CreateFileSystem(ctx, &fsx.CreateFileSystemInput{
			FileSystemType: types.FileSystemTypeLustre, StorageCapacity: new(int32(1200)), SubnetIds: []string{},
			LustreConfiguration: &types.CreateFileSystemLustreConfiguration{DeploymentType: types.LustreDeploymentTypeScratch2},
		})
		if err != nil {
			return nil, err
		}
		return created.FileSystem.FileSystemId, nil
	})
	if err != nil || existing.SecurityGroupID == "" {
		return err
	}
	return r.replaceID(&existing.SecurityGroupID, r.createGroup(ctx, "lustre-"+existing.SecurityGroupID, nil))
}
