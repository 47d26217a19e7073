package constructs

import (
	"maps"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/efsaccesspoint"
	"github.com/drydock/drydock/internal/providers/aws/efsfilesystem"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// NomadEfsProps configure a NomadEfs.
type NomadEfsProps struct {
	NomadEfsOptions
	// Name is the file system's Name tag. Required.
	Name string
	// Vpc holds the mount targets, in its private subnets. Required.
	Vpc Vpc
	// ClientZones get a mount target each. No tokens. Default: Zone, or all of the network's.
	ClientZones []string

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// NomadEfs is an encrypted EFS file system with an access point for each Nomad
// volume. Nothing can mount it until EfsVolumes.AllowMountFrom says who may.
type NomadEfs struct {
	Construct cdk.Construct
	// Volumes are for a NomadCluster, or for a cluster that you have.
	Volumes EfsVolumes
	// Resource is the aws_efs_file_system.
	Resource cdktf.TerraformResource
}

// NewNomadEfs creates a file system with its mount targets, access points and policy.
func NewNomadEfs(scope cdk.Construct, id string, props NomadEfsProps) (*NomadEfs, error) {
	faults := props.Validate(props.Vpc)
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	props.Vpc.checkWiring(&faults)
	props.Vpc.checkPlacement(&faults, PrivateSubnets, props.ClientZones)
	zones := props.fileSystem().mountZones(props.Vpc, props.ClientZones)
	checkMountable(&faults, fault.At("ClientZones"), props.ClientZones, zones)
	props.NomadEfsOptions = props.WithDefaults()

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *NomadEfs {
		e := efsBuilder{s, EfsProps{EfsOptions: props.fileSystem(), Name: props.Name, Vpc: props.Vpc}}
		// The policy allows nothing, so a client needs rights of its own and must show them through IAM.
		files, mountable := e.create(zones, nil)
		points, policy := e.accessPoints(files, props.Volumes)
		return &NomadEfs{Construct: s.scope, Resource: files, Volumes: EfsVolumes{
			FileSystemID: mountable.ID, SecurityGroupID: mountable.SecurityGroupID, AccessPointIDs: points, ClientPolicy: policy, Zones: zones,
			PluginImage: props.PluginImage, PluginMemoryMiB: props.PluginMemoryMiB,
		}}
	})
}

// checkMountable reports clients in a zone where the file system's name does not resolve.
func checkMountable(faults *fault.List, path fault.Path, clientZones, mountZones []string) {
	for i, zone := range clientZones {
		if !slices.Contains(mountZones, zone) {
			faults.Add(append(slices.Clone(path), fault.Index(i)), zone, "has no mount target of the file system", "keep the clients in "+strings.Join(mountZones, ", "))
		}
	}
}

// accessPoints returns their ids by volume, and a policy that allows mounting them and nothing else.
func (e efsBuilder) accessPoints(files efsfilesystem.EfsFileSystem, volumes map[string]EfsVolumeOptions) (ids map[string]string, policy string) {
	ids = map[string]string{}
	arnsByActions := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(volumes)) {
		volume := volumes[id]
		uid, gid := number(*volume.UID), number(*volume.GID)
		point := efsaccesspoint.NewEfsAccessPoint(e.scope, new("volume-"+id), &efsaccesspoint.EfsAccessPointConfig{
			Provider: e.provider, FileSystemId: files.Id(), Tags: tftext.Map(nameTag(e.Name + "-" + id)),
			PosixUser: &efsaccesspoint.EfsAccessPointPosixUser{Uid: uid, Gid: gid},
			RootDirectory: &efsaccesspoint.EfsAccessPointRootDirectory{
				Path:         &volume.Path,
				CreationInfo: &efsaccesspoint.EfsAccessPointRootDirectoryCreationInfo{OwnerUid: uid, OwnerGid: gid, Permissions: &volume.Permissions},
			},
		})
		actions := "Mount Write"
		if *volume.UID == 0 || *volume.GID == 0 {
			actions += " RootAccess"
		}
		ids[id], arnsByActions[actions] = *point.Id(), append(arnsByActions[actions], *point.Arn())
	}
	var statements []iampolicy.Statement
	for _, actions := range slices.Sorted(maps.Keys(arnsByActions)) {
		statements = append(statements, iampolicy.Statement{
			Action: efsActions(actions), Resource: []string{*files.Arn()},
			Condition: iampolicy.If("StringEquals", "elasticfilesystem:AccessPointArn", arnsByActions[actions]...),
		})
	}
	return ids, iampolicy.Document(statements...)
}
