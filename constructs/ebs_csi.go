package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/kubernetes/storageclassv1"
	"github.com/drydock/drydock/internal/synth/hook"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var ebsCsi = addon.Descriptor{
	Path:      fault.At("addons", "ebsCsi"),
	ID:        "ebs-csi",
	EksName:   "aws-ebs-csi-driver",
	Namespace: "kube-system",
	ServiceAccount: addon.ServiceAccount{
		Name: "ebs-csi-controller-sa", Policies: []string{"service-role/AmazonEBSCSIDriverPolicy"}, NeedsRole: true,
	},
	Pods:           addon.Pods{Replicas: 2, PerNode: 1},
	TolerationsKey: "controller.tolerations",
}

func init() { installer.Register(ebsCsi, EbsCsiOptions.resolve) }

const ebsStorageClass = "gp3"

// EbsCsiOptions are the `addons.ebsCsi` section of drydock.yaml.
type EbsCsiOptions struct {
	AddonOptions `yaml:",inline"`
	// Binding is how the pods get their IAM role: podIdentity or irsa. Default: podIdentity.
	Binding Binding `yaml:"binding"`
	// KmsKeyArn is the KMS key that encrypts new volumes. Default: the platform's key, or the account's default key for EBS.
	KmsKeyArn string `yaml:"kmsKeyArn"`
	// ReclaimPolicy is what becomes of a volume when its claim is deleted: Retain or Delete. One that is kept is still billed. Default: Retain, or
	// Delete if drydock.yaml gives the cluster `protect: false`.
	ReclaimPolicy string `yaml:"reclaimPolicy"`
}

func (o EbsCsiOptions) validate() fault.List {
	faults := o.AddonOptions.validate()
	checkBinding(&faults, o.Binding)
	check.KmsKeyArn.Check(&faults, fault.At("kmsKeyArn"), o.KmsKeyArn)
	check.OneOf(&faults, fault.At("reclaimPolicy"), o.ReclaimPolicy, "Retain", "Delete")
	return faults
}

func (o EbsCsiOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate(), Role: roleFor(accountOf(d), o.Binding)}
	if !p.RetainVolumes {
		o.ReclaimPolicy = cmp.Or(o.ReclaimPolicy, "Delete")
	}
	if o.ReclaimPolicy != "Delete" {
		a.RetainedClass = ebsStorageClass
	}
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := NewEbsCsi(s.Scope, s.ID, EbsCsiProps{
			EbsCsiOptions: o, Cluster: cluster, AwaitVolumes: true, Credentials: credentialsOf(s), DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		return built.StorageClass, nil
	})
	return a
}

// EbsCsiProps configure an EbsCsi.
type EbsCsiProps struct {
	EbsCsiOptions
	Cluster Cluster
	// AwaitVolumes makes a destroy keep the driver, for up to five minutes, until it has deleted the volumes of
	// deleted claims. The destroy then needs the AWS CLI, and the drydock program on PATH or named by DRYDOCK_BIN. Default: false.
	AwaitVolumes bool
	// Credentials are those of that wait.
	Credentials Credentials

	Provider           cdktf.TerraformProvider
	KubernetesProvider cdktf.TerraformProvider
	// DependsOn should name a node group, and coredns.
	DependsOn []cdktf.ITerraformDependable
}

// EbsCsi is the EBS CSI driver with its role, and the cluster's default
// StorageClass: gp3, encrypted and expandable.
type EbsCsi struct {
	Construct cdk.Construct
	// Role is the aws_iam_role of its pods.
	Role cdktf.TerraformResource
	// Resource is the aws_eks_addon.
	Resource cdktf.TerraformResource
	// StorageClass comes after the driver. Whatever claims a volume should depend on it.
	StorageClass cdktf.TerraformResource
}

// NewEbsCsi creates the driver and the StorageClass gp3.
func NewEbsCsi(scope cdk.Construct, id string, props EbsCsiProps) (*EbsCsi, error) {
	faults := props.validate()
	props.Cluster.checkTakesAddons(&faults)
	props.Cluster.checkBindable(&faults, props.Binding)
	if props.AwaitVolumes {
		requireCluster(&faults, "Endpoint", props.Cluster.Endpoint)
		requireCluster(&faults, "CertificateAuthority", props.Cluster.CertificateAuthority)
		faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	}

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EbsCsi {
		driver := s.addonWithRole(props.Cluster, ebsCsi.EksName, EksAddonOptions{AddonOptions: props.AddonOptions, Binding: props.Binding})
		driver.Values = s.ebsProxyValues(props.Cluster).with(driver.Values)
		parameters := map[string]string{"type": "gp3", "encrypted": "true"}
		policy := cmp.Or(props.ReclaimPolicy, "Retain")
		if policy == "Retain" {
			// The driver's default. A class's policy cannot change, and the provider makes a new class only for new parameters.
			parameters["csi.storage.k8s.io/fstype"] = "ext4"
		}
		if key := s.kmsKey(props.KmsKeyArn); key != "" {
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
		if props.AwaitVolumes {
			const patienceSeconds = 300
			s = s.waitingFor(hook.New(s.scope, "wait", s.after(resource), hook.Volumes(props.Cluster.waitInput(props.Credentials, patienceSeconds))))
		}
		class := storageclassv1.NewStorageClassV1(s.scope, new(ebsStorageClass), &storageclassv1.StorageClassV1Config{
			Provider: props.KubernetesProvider, DependsOn: s.after(resource), Lifecycle: ignoring(labelsPath),
			Metadata: &storageclassv1.StorageClassV1Metadata{
				Name:        new(ebsStorageClass),
				Annotations: tftext.Map(map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}),
			},
			StorageProvisioner: new("ebs.csi.aws.com"),
			Parameters:         tftext.Map(parameters),
			// A volume is tied to a zone, so the pod's node has to be chosen first.
			VolumeBindingMode:    new("WaitForFirstConsumer"),
			AllowVolumeExpansion: true,
			ReclaimPolicy:        &policy,
		})
		return &EbsCsi{Construct: s.scope, Role: s.createdRole(), Resource: resource, StorageClass: class}
	})
}
