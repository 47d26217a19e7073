package constructs

import (
	"cmp"
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/iamrolepolicy"
	"github.com/drydock/drydock/internal/synth/nomadscript"
	"github.com/drydock/drydock/internal/synth/tftext"
)

const nfsPort = 2049

// EfsVolumes is all that a Nomad cluster needs of a file system. Take it from
// a NomadEfs, or fill it in from another stack's outputs.
type EfsVolumes struct {
	// FileSystemID is the file system's id. Required.
	FileSystemID string
	// SecurityGroupID is the mount targets' group. Required.
	SecurityGroupID string
	// AccessPointIDs maps the volumes' ids, which may not be tokens, to their access points.
	AccessPointIDs map[string]string
	// ClientPolicy is the IAM policy document that allows mounting them. Required.
	ClientPolicy string
	// Zones have a mount target. No tokens. Required.
	Zones []string
	// PluginImage is the EFS CSI driver's image. Default: AWS's v3.4.1.
	PluginImage string
	// PluginMemoryMiB is the most that the driver may use on a client. Default: 2048.
	PluginMemoryMiB int
}

// PluginJob returns the system job of the EFS CSI node plugin, in HCL.
func (v EfsVolumes) PluginJob() string {
	return nomadscript.PluginJob(cmp.Or(v.PluginImage, defaultEfsPluginImage), cmp.Or(v.PluginMemoryMiB, defaultEfsPluginMemoryMiB))
}

// Specs maps the volumes' ids to their specifications, for `nomad volume register`.
func (v EfsVolumes) Specs() map[string]string {
	specs := map[string]string{}
	for id, accessPoint := range v.AccessPointIDs {
		specs[id] = nomadscript.VolumeSpec(id, v.FileSystemID, accessPoint)
	}
	return specs
}

var (
	efsID         = check.NewFormat(`fs-[0-9a-f]{8,40}`, "the id of an EFS file system", "write it like fs-0123456789abcdef0")
	accessPointID = check.NewFormat(`fsap-[0-9a-f]{8,40}`, "the id of an access point", "write it like fsap-0123456789abcdef0")
)

func (v EfsVolumes) validate() fault.List {
	var faults fault.List
	efsID.Require(&faults, fault.At("FileSystemID"), v.FileSystemID)
	securityGroupID.Require(&faults, fault.At("SecurityGroupID"), v.SecurityGroupID)
	check.Required(&faults, fault.At("ClientPolicy"), v.ClientPolicy, "take it from the NomadEfs")
	check.Zones(&faults, fault.At("Zones"), v.Zones, "")
	containerImage.Check(&faults, fault.At("PluginImage"), v.PluginImage)
	checkPluginMemory(&faults, fault.At("PluginMemoryMiB"), v.PluginMemoryMiB)
	for _, id := range slices.Sorted(maps.Keys(v.AccessPointIDs)) {
		checkVolumeID(&faults, fault.At("AccessPointIDs", id), id)
		accessPointID.Require(&faults, fault.At("AccessPointIDs", id), v.AccessPointIDs[id])
	}
	return faults
}

// EfsClients are machines that mount a file system, and the `nomad.existing` section of drydock.yaml.
type EfsClients struct {
	// RoleArn is the machines' role. Required.
	RoleArn string `yaml:"roleArn"`
	// SecurityGroupID is the machines' security group, which must let port 2049 out. Required.
	SecurityGroupID string `yaml:"securityGroupId"`

	Provider  cdktf.TerraformProvider      `yaml:"-"`
	DependsOn []cdktf.ITerraformDependable `yaml:"-"`
}

// Validate reports missing and malformed ids.
func (c EfsClients) Validate() fault.List {
	var faults fault.List
	check.RoleArn.Require(&faults, fault.At("roleArn"), c.RoleArn)
	securityGroupID.Require(&faults, fault.At("securityGroupId"), c.SecurityGroupID)
	return faults
}

// AllowMountFrom opens the file system to a role and a security group. It creates the policy
// and the rule in scope, which is the clients' stack, and returns them for the clients to wait for.
func (v EfsVolumes) AllowMountFrom(scope cdk.Construct, id string, clients EfsClients) ([]cdktf.ITerraformDependable, error) {
	faults := slices.Concat(v.validate(), clients.Validate())
	grants, err := build(within(scope, clients.Provider, clients.DependsOn), id, faults, func(s resourceScope) *[]dependable {
		return new(v.allowMount(s, existingRole(clients.RoleArn).name, clients.SecurityGroupID))
	})
	if err != nil {
		return nil, err
	}
	return *grants, nil
}

func (v EfsVolumes) allowMount(s resourceScope, roleName, groupID string) []dependable {
	// Taking the id from a resource of our own makes the rule wait for DependsOn.
	targets := securityGroup{resourceScope: s, id: inputOf(s.terraformData("mount-targets", v.SecurityGroupID))}
	rule := targets.ingress("nfs-from-clients", "NFS from Nomad clients", tcp(nfsPort, nfsPort), peer{groupID: &groupID})
	return []dependable{v.mountPolicy(s, roleName), rule}
}

func (v EfsVolumes) mountPolicy(s resourceScope, roleName string) dependable {
	return iamrolepolicy.NewIamRolePolicy(s.scope, new("inline-mount"), &iamrolepolicy.IamRolePolicyConfig{
		Provider: s.provider, DependsOn: s.after(), Role: &roleName, Name: new("mount-" + v.FileSystemID), Policy: tftext.Ptr(v.ClientPolicy),
	})
}
