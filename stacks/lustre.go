package stacks

import (
	"strings"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
)

var (
	lustreIDOutput      = output{"file_system_id", "The file system's id"}
	lustreDNSOutput     = output{"dns_name", "The file system's DNS name"}
	lustreMountOutput   = output{"mount_name", "The file system's mount name"}
	lustreGroupOutput   = output{"security_group_id", "The file servers' security group"}
	lustreSubnetOutput  = output{"subnet_id", "The file system's subnet"}
	lustreBucketsOutput = output{"buckets", "S3 buckets by repository"}
)

// fillLustre gives every file system's stack the same addresses.
func fillLustre(s *stack) error {
	fileSystem := s.FileSystem(s.name)
	storage, err := constructs.NewHyperPodStorage(s.scope, "lustre", constructs.HyperPodStorageProps{
		HyperPodStorageOptions: *fileSystem.Lustre, Vpc: s.readVpc(), Sample: fileSystem.Sample,
		Name:         s.Name + strings.TrimPrefix(s.name, stackgraph.Lustre),
		AwaitExports: true, Region: s.Region, Credentials: s.Credentials, GiveUp: s.givenUpRepositories(fileSystem),
	})
	if err != nil {
		return err
	}
	publish(s, lustreIDOutput, storage.FileSystem.ID)
	publish(s, lustreDNSOutput, storage.FileSystem.DNSName)
	publish(s, lustreMountOutput, storage.FileSystem.MountName)
	publish(s, lustreGroupOutput, storage.FileSystem.SecurityGroupID)
	publish(s, lustreSubnetOutput, storage.FileSystem.SubnetID)
	publish(s, lustreBucketsOutput, storage.Buckets)
	return nil
}

func (s *stack) givenUpRepositories(of platform.FileSystem) (names []string) {
	for _, place := range s.givenUp() {
		if name, isRepository := strings.CutPrefix(place, of.Path.String()+".repositories."); isRepository {
			names = append(names, name)
		}
	}
	return names
}

// readLustre returns a file system for a later stack.
func (s *stack) readLustre(wanted platform.FileSystem) constructs.LustreFileSystem {
	state, options := s.remoteState(wanted.Stack), wanted.Lustre.WithDefaults(s.Vpc)
	fileSystem := constructs.LustreFileSystem{
		ID: lustreIDOutput.from(state), DNSName: lustreDNSOutput.from(state), MountName: lustreMountOutput.from(state),
		SubnetID: lustreSubnetOutput.from(state), CapacityGiB: options.CapacityGiB, Efa: options.Efa,
	}
	if options.Existing == nil || options.Existing.SecurityGroupID != "" {
		fileSystem.SecurityGroupID = lustreGroupOutput.from(state)
	}
	return fileSystem
}
