package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/kubernetes/storageclassv1"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// EfsStorageClassProps configure an EfsStorageClass.
type EfsStorageClassProps struct {
	// Name is the class's. Default: efs.
	Name       string
	FileSystem EfsFileSystem
	// ClientSecurityGroups are admitted to the mount targets, under names of your choice, which may not be tokens.
	ClientSecurityGroups map[string]string

	Provider           cdktf.TerraformProvider
	KubernetesProvider cdktf.TerraformProvider
	// DependsOn should name the EksAddon aws-efs-csi-driver.
	DependsOn []cdktf.ITerraformDependable
}

// EfsStorageClass gives each claim a folder of its own in a file system, through an access point.
type EfsStorageClass struct {
	Construct cdk.Construct
	// Resource is the kubernetes_storage_class_v1. Whatever claims a volume should depend on it.
	Resource cdktf.TerraformResource
}

// NewEfsStorageClass admits the clients, and creates the class. A claim that is deleted leaves its files.
func NewEfsStorageClass(scope cdk.Construct, id string, props EfsStorageClassProps) (*EfsStorageClass, error) {
	var faults fault.List
	name := cmp.Or(props.Name, "efs")
	check.Namespace.Check(&faults, fault.At("Name"), name)
	efsID.Require(&faults, fault.At("FileSystem", "ID"), props.FileSystem.ID)
	securityGroupID.Require(&faults, fault.At("FileSystem", "SecurityGroupID"), props.FileSystem.SecurityGroupID)
	for _, client := range sortedKeys(props.ClientSecurityGroups) {
		securityGroupID.Require(&faults, fault.At("ClientSecurityGroups", client), props.ClientSecurityGroups[client])
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EfsStorageClass {
		targets := securityGroup{s, props.FileSystem.SecurityGroupID}
		var rules []dependable
		for _, client := range sortedKeys(props.ClientSecurityGroups) {
			from := peer{groupID: new(props.ClientSecurityGroups[client])}
			rules = append(rules, targets.ingress("nfs-from-"+client, "NFS from Kubernetes", tcp(nfsPort, nfsPort), from))
		}
		class := storageclassv1.NewStorageClassV1(s.scope, new("class"), &storageclassv1.StorageClassV1Config{
			Provider: props.KubernetesProvider, DependsOn: s.after(rules...), Lifecycle: ignoring(labelsPath),
			Metadata:           &storageclassv1.StorageClassV1Metadata{Name: &name},
			StorageProvisioner: new("efs.csi.aws.com"),
			Parameters:         tftext.Map(map[string]string{"provisioningMode": "efs-ap", "fileSystemId": props.FileSystem.ID, "directoryPerms": "700"}),
			MountOptions:       tftext.List([]string{"tls"}),
		})
		return &EfsStorageClass{Construct: s.scope, Resource: class}
	})
}
