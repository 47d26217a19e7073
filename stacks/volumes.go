package stacks

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

var storageClassOutput = output{"storage_class", "The StorageClass of the claims"}

func fillVolumes(s *stack) error {
	cluster, err := s.connect()
	if err != nil {
		return err
	}
	gate, err := s.gate(cluster)
	if err != nil {
		return err
	}
	driverProps := constructs.FsxCsiProps{FsxCsiOptions: s.LustreDriver, Cluster: cluster, DependsOn: gate}
	driverProps.ImageRegistry = cmp.Or(driverProps.ImageRegistry, s.ImageMirror)
	driver, err := constructs.NewFsxCsi(s.scope, "fsx-csi", driverProps)
	if err != nil {
		return err
	}
	mountable := []cdktf.ITerraformDependable{driver.Resource}
	for _, fileSystem := range s.Lustres() {
		props := constructs.LustreVolumesProps{
			Name: fileSystem.Stack, LustreVolumesOptions: fileSystem.Volumes, FileSystem: s.readLustre(fileSystem), Driver: driver,
			ClientSecurityGroups: s.ClientGroups(cluster), SampleImageRegistry: driverProps.ImageRegistry,
		}
		if fileSystem.Sample {
			props.SampleFile = fileSystem.Lustre.SampleFile()
		}
		volumes, err := constructs.NewLustreVolumes(s.scope, fileSystem.Stack, props)
		if err != nil {
			return err
		}
		for _, claim := range slices.Sorted(maps.Keys(volumes.Claims)) {
			mountable = append(mountable, volumes.Claims[claim])
		}
	}
	publish(s, storageClassOutput, s.Lustres()[0].Stack)
	if err := s.trainingSample(mountable); err != nil {
		return err
	}
	return s.charts(cluster, mountable, s.readIdentities(), nil)
}

// readIdentities returns the identities that the addons stack made, for charts in a later one.
func (s *stack) readIdentities() map[string]*constructs.WorkloadIdentity {
	if len(s.Identities) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(s.Identities))
	roles := identityRolesOutput.entriesFrom(s.remoteState(stackgraph.Addons), names)
	identities := map[string]*constructs.WorkloadIdentity{}
	for _, name := range names {
		options := s.Identities[name].WithDefaults(name)
		identities[name] = &constructs.WorkloadIdentity{
			Namespace: options.Namespace, ServiceAccount: options.ServiceAccount, Existing: options.Existing,
			RoleArn: roles[name], Annotations: options.Binding.Annotations(roles[name]),
		}
	}
	return identities
}
