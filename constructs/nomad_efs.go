package constructs

import (
	"maps"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/dataawsvpc"
	"github.com/drydock/drydock/internal/providers/aws/efsaccesspoint"
	"github.com/drydock/drydock/internal/providers/aws/efsbackuppolicy"
	"github.com/drydock/drydock/internal/providers/aws/efsfilesystem"
	"github.com/drydock/drydock/internal/providers/aws/efsfilesystempolicy"
	"github.com/drydock/drydock/internal/providers/aws/efsmounttarget"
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
	zones := props.mountZones(props.Vpc, props.ClientZones)
	checkMountable(&faults, fault.At("ClientZones"), props.ClientZones, zones)
	props.NomadEfsOptions = props.WithDefaults()

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *NomadEfs {
		e := efsBuilder{s, props}
		files := e.fileSystem()
		group := s.securityGroup("mount-targets", props.Name+"-efs", "EFS mount targets", e.vpcWithDNS(), nil)
		ready := []dependable{e.policy(files)}
		for _, zone := range zones {
			ready = append(ready, efsmounttarget.NewEfsMountTarget(s.scope, new("target-"+zone), &efsmounttarget.EfsMountTargetConfig{
				Provider: s.provider, FileSystemId: files.Id(), SubnetId: new(props.Vpc.PrivateSubnets[zone]), SecurityGroups: &[]*string{&group.id},
			}))
		}
		points, policy := e.accessPoints(files)
		return &NomadEfs{Construct: s.scope, Resource: files, Volumes: EfsVolumes{
			FileSystemID:    inputOf(s.waitingFor(ready...).terraformData("mountable", *files.Id())),
			SecurityGroupID: group.id, AccessPointIDs: points, ClientPolicy: policy, Zones: zones,
			PluginImage: props.PluginImage, PluginMemoryMiB: props.PluginMemoryMiB,
		}}
	})
}

// mountZones returns the zones that get a mount target.
func (o NomadEfsOptions) mountZones(vpc Vpc, clientZones []string) []string {
	switch {
	case o.Zone != "":
		return []string{o.Zone}
	case len(clientZones) > 0:
		return slices.Clone(clientZones)
	default:
		return vpc.zonesWith(PrivateSubnets)
	}
}

// checkMountable reports clients in a zone where the file system's name does not resolve.
func checkMountable(faults *fault.List, path fault.Path, clientZones, mountZones []string) {
	for i, zone := range clientZones {
		if !slices.Contains(mountZones, zone) {
			faults.Add(append(slices.Clone(path), fault.Index(i)), zone, "has no mount target of the file system", "keep the clients in "+strings.Join(mountZones, ", "))
		}
	}
}

type efsBuilder struct {
	resourceScope
	NomadEfsProps
}

func (e efsBuilder) fileSystem() efsfilesystem.EfsFileSystem {
	config := &efsfilesystem.EfsFileSystemConfig{
		Provider: e.provider, DependsOn: e.after(), Lifecycle: &cdktf.TerraformResourceLifecycle{PreventDestroy: e.Protect},
		Encrypted:            true,
		KmsKeyId:             tftext.Ptr(e.kmsKey(e.KmsKeyArn)),
		AvailabilityZoneName: e.zoneName(),
		PerformanceMode:      &e.PerformanceMode,
		ThroughputMode:       &e.ThroughputMode,
		Tags:                 tftext.Map(nameTag(e.Name)),
	}
	if e.ThroughputMiBps != 0 {
		config.ProvisionedThroughputInMibps = number(e.ThroughputMiBps)
	}
	files := efsfilesystem.NewEfsFileSystem(e.scope, new("file-system"), config)
	status := "DISABLED"
	if *e.Backup {
		status = "ENABLED"
	}
	efsbackuppolicy.NewEfsBackupPolicy(e.scope, new("backup"), &efsbackuppolicy.EfsBackupPolicyConfig{
		Provider: e.provider, FileSystemId: files.Id(), BackupPolicy: &efsbackuppolicy.EfsBackupPolicyBackupPolicy{Status: &status},
	})
	return files
}

// zoneName looks a zone id up, since EFS takes only names.
func (e efsBuilder) zoneName() *string {
	if !check.IsZoneID(e.Zone) {
		return tftext.Ptr(e.Zone)
	}
	zone := cdktf.NewTerraformDataSource(e.scope, new("zone"), &cdktf.TerraformResourceConfig{TerraformResourceType: new("aws_availability_zone"), Provider: e.provider})
	zone.AddOverride(new("zone_id"), e.Zone)
	return zone.GetStringAttribute(new("name"))
}

// vpcWithDNS returns the VPC's id, and fails the plan if the file system's name would not resolve there.
func (e efsBuilder) vpcWithDNS() string {
	vpc := dataawsvpc.NewDataAwsVpc(e.scope, new("vpc"), &dataawsvpc.DataAwsVpcConfig{Provider: e.provider, Id: &e.Vpc.ID})
	vpc.AddOverride(new("lifecycle.postcondition"), []map[string]string{{
		"condition":     "${self.enable_dns_support && self.enable_dns_hostnames}",
		"error_message": "EFS is mounted by a name that does not resolve in this VPC; turn on its DNS support and DNS host names.",
	}})
	return e.Vpc.ID
}

// policy allows nothing, so a client needs rights of its own and must show them through IAM.
// It names no role, because a role that is made anew would be locked out.
func (e efsBuilder) policy(files efsfilesystem.EfsFileSystem) dependable {
	return efsfilesystempolicy.NewEfsFileSystemPolicy(e.scope, new("policy"), &efsfilesystempolicy.EfsFileSystemPolicyConfig{
		Provider: e.provider, FileSystemId: files.Id(),
		Policy: tftext.Ptr(iampolicy.Document(iampolicy.Statement{
			Effect: "Deny", Principal: map[string]string{"AWS": "*"},
			Action: efsActions("Mount Write RootAccess"), Resource: []string{*files.Arn()},
			Condition: iampolicy.If("Bool", "aws:SecureTransport", "false"),
		})),
	})
}

func efsActions(names string) []string { return iampolicy.Actions("elasticfilesystem:Client", names) }

// accessPoints returns their ids by volume, and a policy that allows mounting them and nothing else.
func (e efsBuilder) accessPoints(files efsfilesystem.EfsFileSystem) (ids map[string]string, policy string) {
	ids = map[string]string{}
	arnsByActions := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(e.Volumes)) {
		volume := e.Volumes[id]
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
