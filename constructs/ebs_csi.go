package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/iampolicy"
	"github.com/drydock/drydock/internal/providers/kubernetes/storageclassv1"
	"github.com/drydock/drydock/internal/tftext"
)

// EbsCsiOptions are the `addons.ebsCsi` section of drydock.yaml.
type EbsCsiOptions struct {
	AddonOptions `yaml:",inline"`
	// Binding is podIdentity or irsa. Default: podIdentity.
	Binding Binding `yaml:"binding"`
	// KmsKeyArn encrypts new volumes. Default: the account's default key for EBS.
	KmsKeyArn string `yaml:"kmsKeyArn"`
	// ReclaimPolicy is Retain, which keeps a volume, and its bill, when its claim is deleted; or
	// Delete. Default: Retain; in drydock.yaml Delete, if the cluster has `protect: false`.
	ReclaimPolicy string `yaml:"reclaimPolicy"`
}

// Validate reports what is wrong with the options.
func (o EbsCsiOptions) Validate() fault.List {
	faults := o.AddonOptions.Validate()
	checkBinding(&faults, o.Binding)
	check.KmsKeyArn.Check(&faults, fault.At("kmsKeyArn"), o.KmsKeyArn)
	check.OneOf(&faults, fault.At("reclaimPolicy"), o.ReclaimPolicy, "Retain", "Delete")
	return faults
}

// EbsCsiProps configure an EbsCsi.
type EbsCsiProps struct {
	EbsCsiOptions
	Cluster Cluster

	Provider           cdktf.TerraformProvider
	KubernetesProvider cdktf.TerraformProvider
	// DependsOn should name a node group, and coredns.
	DependsOn []cdktf.ITerraformDependable
}

// EbsCsi is the EBS CSI driver with its role, and the cluster's default
// StorageClass: gp3, encrypted and expandable.
type EbsCsi struct {
	Construct cdk.Construct
	// Resource is the aws_eks_addon.
	Resource cdktf.TerraformResource
	// StorageClass comes after the driver. Whatever claims a volume should depend on it.
	StorageClass cdktf.TerraformResource
}

// NewEbsCsi creates the driver and the StorageClass gp3.
func NewEbsCsi(scope cdk.Construct, id string, props EbsCsiProps) (*EbsCsi, error) {
	faults := props.Validate()
	props.Cluster.checkTakesAddons(&faults)
	props.Cluster.checkBindable(&faults, props.Binding)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s site) *EbsCsi {
		driver := s.addonWithRole(props.Cluster, ebsDriverName, EksAddonOptions{AddonOptions: props.AddonOptions, Binding: props.Binding})
		parameters := map[string]string{"type": "gp3", "encrypted": "true"}
		policy := cmp.Or(props.ReclaimPolicy, "Retain")
		if policy == "Retain" {
			// The driver's default. A class's policy cannot change, and the provider makes a new class only for new parameters.
			parameters["csi.storage.k8s.io/fstype"] = "ext4"
		}
		if key := props.KmsKeyArn; key != "" {
			parameters["kmsKeyId"] = key
			driver.identity.allow("volume-key",
				iampolicy.Statement{Action: iampolicy.Actions("kms:", "Decrypt DescribeKey Encrypt GenerateDataKey* ReEncrypt*"), Resource: []string{key}},
				iampolicy.Statement{
					Action: iampolicy.Actions("kms:", "CreateGrant ListGrants RevokeGrant"), Resource: []string{key},
					Condition: iampolicy.If("Bool", "kms:GrantIsForAWSResource", "true"),
				},
			)
		}
		resource := s.addon(props.Cluster, driver)
		class := storageclassv1.NewStorageClassV1(s.scope, new("gp3"), &storageclassv1.StorageClassV1Config{
			Provider: props.KubernetesProvider, DependsOn: s.after(resource), Lifecycle: ignoring(labelsPath),
			Metadata: &storageclassv1.StorageClassV1Metadata{
				Name:        new("gp3"),
				Annotations: tftext.Map(map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}),
			},
			StorageProvisioner: new("ebs.csi.aws.com"),
			Parameters:         tftext.Map(parameters),
			// A volume is tied to a zone, so the pod's node has to be chosen first.
			VolumeBindingMode:    new("WaitForFirstConsumer"),
			AllowVolumeExpansion: true,
			ReclaimPolicy:        &policy,
		})
		return &EbsCsi{Construct: s.scope, Resource: resource, StorageClass: class}
	})
}
