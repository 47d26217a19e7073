package stacks

import (
	"maps"
	"slices"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
)

var storageClassOutput = output{"storage_class", "The StorageClass of the claims"}

func fillVolumes(s *stack) error {
	s.follow(config.NodesStack, config.AddonsStack)
	cluster, err := s.connect()
	if err != nil {
		return err
	}
	gate, err := s.gate(cluster)
	if err != nil {
		return err
	}
	driverProps := constructs.FsxCsiProps{FsxCsiOptions: s.Lustre.Driver, Cluster: cluster, DependsOn: gate}
	driverProps.ChartSource = s.Mirrored(driverProps.ChartSource)
	driver, err := constructs.NewFsxCsi(s.scope, "fsx-csi", driverProps)
	if err != nil {
		return err
	}
	props := constructs.LustreVolumesProps{
		Name: "lustre", LustreVolumesOptions: s.Lustre.LustreVolumesOptions, FileSystem: s.readLustre(), Driver: driver,
		ClientSecurityGroups: map[string]string{}, SampleImageRegistry: driverProps.ImageRegistry,
	}
	if s.Needs(config.NodesStack) || s.Adopted() {
		props.ClientSecurityGroups["nodes"] = cluster.NodeSecurityGroupID
	}
	if s.Needs(config.HyperPodStack) {
		props.ClientSecurityGroups["hyperpod"] = cluster.HyperPodSecurityGroupID
	}
	if s.Lustre.Sample {
		props.SampleFile = s.Lustre.SampleFile()
	}
	volumes, err := constructs.NewLustreVolumes(s.scope, "lustre", props)
	if err != nil {
		return err
	}
	publish(s, storageClassOutput, props.Name)
	mountable := []cdktf.ITerraformDependable{driver.Resource}
	for _, claim := range slices.Sorted(maps.Keys(volumes.Claims)) {
		mountable = append(mountable, volumes.Claims[claim])
	}
	return s.charts(cluster, mountable, s.readIdentities(), nil)
}

// readIdentities returns the identities that the addons stack made, for charts in a later one.
func (s *stack) readIdentities() map[string]*constructs.WorkloadIdentity {
	if len(s.Identities) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(s.Identities))
	roles := identityRolesOutput.entriesFrom(s.remoteState(config.AddonsStack), names)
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
