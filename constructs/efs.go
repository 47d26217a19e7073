package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/dataawsvpc"
	"github.com/drydock/drydock/internal/providers/aws/efsbackuppolicy"
	"github.com/drydock/drydock/internal/providers/aws/efsfilesystem"
	"github.com/drydock/drydock/internal/providers/aws/efsfilesystempolicy"
	"github.com/drydock/drydock/internal/providers/aws/efsmounttarget"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// EfsProps configure an Efs.
type EfsProps struct {
	EfsOptions
	// Name is the file system's Name tag. Required.
	Name string
	// Vpc holds the mount targets, in its private subnets. Required.
	Vpc Vpc

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// EfsFileSystem is all that an EfsStorageClass needs of a file system.
type EfsFileSystem struct {
	// ID is known once the file system can be mounted. Required.
	ID string
	// SecurityGroupID is the mount targets' group. Required.
	SecurityGroupID string
}

// Efs is an encrypted EFS file system for Kubernetes. Nothing can mount it until an EfsStorageClass admits its clients.
type Efs struct {
	Construct  cdk.Construct
	FileSystem EfsFileSystem
	// Resource is the aws_efs_file_system.
	Resource cdktf.TerraformResource
}

// NewEfs creates a file system with its mount targets. Whoever reaches one may mount it, over TLS and never as root.
func NewEfs(scope cdk.Construct, id string, props EfsProps) (*Efs, error) {
	faults, zones := props.Validate(props.Vpc), props.mountZones(props.Vpc, nil)
	check.Name.Require(&faults, fault.At("Name"), props.Name)
	props.Vpc.checkWiring(&faults)
	props.Vpc.checkPlacement(&faults, PrivateSubnets, nil)
	props.EfsOptions = props.withDefaults()
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *Efs {
		// The driver's node pods have no role, so the security groups decide.
		files, mountable := efsBuilder{s, props}.create(zones, efsActions("Mount Write"))
		return &Efs{Construct: s.scope, FileSystem: mountable, Resource: files}
	})
}

type efsBuilder struct {
	resourceScope
	EfsProps
}

// create makes the file system, and its mount targets in the zones. Every client that reaches one is allowed the actions.
func (e efsBuilder) create(zones, actions []string) (efsfilesystem.EfsFileSystem, EfsFileSystem) {
	files := e.fileSystem()
	group := e.securityGroup("mount-targets", e.Name+"-efs", "EFS mount targets", e.vpcWithDNS(), nil)
	ready := []dependable{e.policy(files, actions)}
	for _, zone := range zones {
		ready = append(ready, efsmounttarget.NewEfsMountTarget(e.scope, new("target-"+zone), &efsmounttarget.EfsMountTargetConfig{
			Provider: e.provider, FileSystemId: files.Id(), SubnetId: new(e.Vpc.PrivateSubnets[zone]), SecurityGroups: &[]*string{&group.id},
		}))
	}
	return files, EfsFileSystem{ID: inputOf(e.waitingFor(ready...).terraformData("mountable", *files.Id())), SecurityGroupID: group.id}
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

// policy names no role, because a role that is made anew would be locked out.
func (e efsBuilder) policy(files efsfilesystem.EfsFileSystem, actions []string) dependable {
	anyone, own := map[string]string{"AWS": "*"}, []string{*files.Arn()}
	statements := []iampolicy.Statement{{
		Effect: "Deny", Principal: anyone, Action: efsActions("Mount Write RootAccess"), Resource: own,
		Condition: iampolicy.If("Bool", "aws:SecureTransport", "false"),
	}}
	if len(actions) > 0 {
		statements = append(statements, iampolicy.Statement{
			Principal: anyone, Action: actions, Resource: own, Condition: iampolicy.If("Bool", "elasticfilesystem:AccessedViaMountTarget", "true"),
		})
	}
	return efsfilesystempolicy.NewEfsFileSystemPolicy(e.scope, new("policy"), &efsfilesystempolicy.EfsFileSystemPolicyConfig{
		Provider: e.provider, FileSystemId: files.Id(), Policy: tftext.Ptr(iampolicy.Document(statements...)),
	})
}

func efsActions(names string) []string { return iampolicy.Actions("elasticfilesystem:Client", names) }
