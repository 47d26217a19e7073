package stacks

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var (
	efsIDOutput           = output{"file_system_id", "The file system's id"}
	efsGroupOutput        = output{"security_group_id", "The security group of the mount targets"}
	efsAccessPointsOutput = output{"access_point_ids", "Access points by volume"}
	efsPolicyOutput       = output{"client_policy", "The IAM policy that allows mounting the volumes"}
	efsPluginJobOutput    = output{"plugin_job", "The EFS CSI node plugin, for `nomad job run`"}
	efsVolumeSpecsOutput  = output{"volume_specs", "Each volume, for `nomad volume register`"}
)

func fillEfs(s *stack) error {
	efs, err := constructs.NewNomadEfs(s.scope, "efs", constructs.NomadEfsProps{
		NomadEfsOptions: *s.FileSystem(s.name).Efs, Name: s.Name, Vpc: s.readVpc(), ClientZones: s.options.Nomad.ClientZones(),
	})
	if err != nil {
		return err
	}
	publish(s, efsIDOutput, efs.Volumes.FileSystemID)
	publish(s, efsGroupOutput, efs.Volumes.SecurityGroupID)
	publish(s, efsAccessPointsOutput, efs.Volumes.AccessPointIDs)
	publish(s, efsPolicyOutput, efs.Volumes.ClientPolicy)
	publish(s, efsPluginJobOutput, tftext.Escape(efs.Volumes.PluginJob()))
	publish(s, efsVolumeSpecsOutput, efs.Volumes.Specs())
	return nil
}

// readEfs returns the file system for the nomad stack, or nil if there is none.
func (s *stack) readEfs() *constructs.EfsVolumes {
	storage := s.FileSystem(stackgraph.Efs).EfsVolumes
	if storage != nil {
		storage = new(*storage)
		state := s.remoteState(stackgraph.Efs)
		storage.FileSystemID = efsIDOutput.from(state)
		storage.SecurityGroupID = efsGroupOutput.from(state)
		storage.ClientPolicy = efsPolicyOutput.from(state)
		storage.AccessPointIDs = efsAccessPointsOutput.entriesFrom(state, slices.Sorted(maps.Keys(storage.AccessPointIDs)))
	}
	return storage
}
