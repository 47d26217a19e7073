package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
)

var mountpointS3 = addon.Descriptor{
	Path:           fault.At("addons", "mountpointS3"),
	EksName:        "aws-mountpoint-s3-csi-driver",
	AlsoInEks:      true,
	Namespace:      "kube-system",
	ServiceAccount: addon.ServiceAccount{Name: "s3-csi-driver-sa"},
	Pods:           addon.Pods{Replicas: 1, PerNode: 1},
}

func init() { installer.Register(mountpointS3, MountpointS3Options.resolve) }

// MountpointS3Options are the `addons.mountpointS3` section of drydock.yaml.
type MountpointS3Options struct {
	AddonOptions `yaml:",inline"`
	// Buckets are the names of the buckets that the driver may mount. With none it gets no role, and each volume must use its pod's role.
	Buckets []string `yaml:"buckets"`
	// Access is what the driver may do in the buckets: read, write or delete. Writing includes reading, and deleting includes both. Default:
	// write.
	Access string `yaml:"access"`
	// KmsKeyArns are your own keys that encrypt any of the buckets.
	KmsKeyArns []string `yaml:"kmsKeyArns"`
	// Binding is how the pods get their IAM role: podIdentity or irsa. Default: podIdentity.
	Binding Binding `yaml:"binding"`
}

func (o MountpointS3Options) validate() fault.List {
	faults := o.AddonOptions.validate()
	checkBinding(&faults, o.Binding)
	check.OneOf(&faults, fault.At("access"), o.Access, "read", "write", "delete")
	check.Each(&faults, fault.At("buckets"), o.Buckets, func(path fault.Path, name string) { check.Bucket.Require(&faults, path, name) })
	check.Each(&faults, fault.At("kmsKeyArns"), o.KmsKeyArns, func(path fault.Path, arn string) { check.KmsKeyArn.Require(&faults, path, arn) })
	if len(o.Buckets) == 0 {
		faults.Warn(fault.At("buckets"), "", "is missing, so only volumes with `authenticationSource: pod` can be mounted", "list the buckets")
	}
	return faults
}

func (o MountpointS3Options) resolve(d addon.Descriptor, _ installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate(), Namespaces: []string{"mount-s3"}}
	if len(o.Buckets) > 0 {
		a.Role = roleFor(accountOf(d), o.Binding)
	}
	a.Install = installEksAddon(func(s installer.Stack, cluster Cluster) (*EksAddon, error) {
		return NewMountpointS3(s.Scope, s.ID, MountpointS3Props{MountpointS3Options: o, Cluster: cluster, DependsOn: s.DependsOn})
	})
	return a
}

// MountpointS3Props configure the CSI driver of Mountpoint for S3.
type MountpointS3Props struct {
	MountpointS3Options
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// DependsOn should name a node group, and coredns.
	DependsOn []cdktf.ITerraformDependable
}

// NewMountpointS3 creates EKS's add-on of the driver, at the addresses that an EksAddon of the same id has.
func NewMountpointS3(scope cdk.Construct, id string, props MountpointS3Props) (*EksAddon, error) {
	faults := props.validate()
	props.Cluster.checkTakesAddons(&faults)
	props.Cluster.checkBindable(&faults, props.Binding)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EksAddon {
		install := addonInstall{name: mountpointS3.EksName, AddonOptions: props.AddonOptions}
		if len(props.Buckets) > 0 {
			install.identity = s.newIdentity(props.Cluster, accountOf(mountpointS3), cmp.Or(props.Binding, PodIdentity))
			install.identity.allow("buckets", s.mountpointPolicy(props.MountpointS3Options)...)
		}
		return &EksAddon{Construct: s.scope, Resource: s.addon(props.Cluster, install), Role: s.createdRole()}
	})
}

func (s resourceScope) mountpointPolicy(o MountpointS3Options) []iampolicy.Statement {
	var buckets, objects []string
	for _, name := range o.Buckets {
		buckets, objects = append(buckets, s.arn("s3:::"+name)), append(objects, s.arn("s3:::"+name+"/*"))
	}
	onObjects, onKeys := "GetObject", "Decrypt"
	if o.Access != "read" {
		onObjects, onKeys = onObjects+" PutObject AbortMultipartUpload", onKeys+" GenerateDataKey"
	}
	if o.Access == "delete" {
		onObjects += " DeleteObject"
	}
	policy := []iampolicy.Statement{
		{Action: []string{"s3:ListBucket"}, Resource: buckets},
		{Action: iampolicy.Actions("s3:", onObjects), Resource: objects},
	}
	if len(o.KmsKeyArns) > 0 {
		policy = append(policy, iampolicy.Statement{Action: iampolicy.Actions("kms:", onKeys), Resource: o.KmsKeyArns})
	}
	return policy
}
