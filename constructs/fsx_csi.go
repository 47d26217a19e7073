package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
)

const fsxDriverName = "fsx.csi.aws.com"

var fsxCsi = addon.Descriptor{
	Path: fault.At("lustre", "driver"),
	ID:   "fsx-csi",
	Chart: addon.Chart{
		Repository: "https://kubernetes-sigs.github.io/aws-fsx-csi-driver", Name: "aws-fsx-csi-driver", Version: "1.17.0",
		Release: "aws-fsx-csi-driver",
		Images: []addon.Image{
			{Key: "image.repository", Repository: "public.ecr.aws/fsx-csi-driver/aws-fsx-csi-driver"},
			{Key: "sidecars.livenessProbe.image.repository", Repository: "public.ecr.aws/csi-components/livenessprobe"},
			{Key: "sidecars.nodeDriverRegistrar.image.repository", Repository: "public.ecr.aws/csi-components/csi-node-driver-registrar"},
			{Key: "sidecars.provisioner.image.repository", Repository: "public.ecr.aws/csi-components/csi-provisioner"},
			{Key: "sidecars.resizer.image.repository", Repository: "public.ecr.aws/csi-components/csi-resizer"},
		},
	},
	Namespace:      "kube-system",
	ServiceAccount: addon.ServiceAccount{Name: "fsx-csi-controller-sa", Key: "controller.serviceAccount"},
	Pods:           addon.Pods{PerNode: 1},
	TolerationsKey: "controller.tolerations",
	Tier:           addon.WithVolumes,
	Conflicts: []addon.Conflict{{
		With:    fault.At("addons", "eks", "aws-fsx-csi-driver"),
		Problem: "would clash with the driver that the lustre section installs", Remedy: "remove it, and tune lustre.driver",
	}},
	Endpoints: []string{"fsx"},
}

func init() {
	installer.Register(fsxCsi, FsxCsiOptions.resolve)
	registerEksAddon(addon.Descriptor{
		EksName: "aws-fsx-csi-driver", Namespace: fsxCsi.Namespace, ServiceAccount: addon.ServiceAccount{Name: fsxCsi.ServiceAccount.Name},
	})
}

// FsxCsiOptions are the `lustre.driver` section of drydock.yaml.
type FsxCsiOptions struct {
	ControllerOptions `yaml:",inline"`
	// DynamicProvisioning runs the controller, with a role, so that claims can
	// create file systems of their own. Default: false.
	DynamicProvisioning bool `yaml:"dynamicProvisioning"`
}

// resolve gives no Install, since the volumes stack needs the FsxCsi itself.
func (o FsxCsiOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveController(d, p)
	a.Releases = nil
	if !o.DynamicProvisioning {
		a.Role, a.Endpoints = nil, nil
	}
	return a
}

// FsxCsiProps configure an FsxCsi.
type FsxCsiProps struct {
	FsxCsiOptions
	Cluster Cluster

	Provider     cdktf.TerraformProvider
	HelmProvider cdktf.TerraformProvider
	DependsOn    []cdktf.ITerraformDependable
}

// FsxCsi is the FSx for Lustre CSI driver. A cluster needs one for all its LustreVolumes.
type FsxCsi struct {
	Construct cdk.Construct
	// Role is the aws_iam_role of its pods, or nil if it needs none.
	Role cdktf.TerraformResource
	// Resource is the helm_release.
	Resource cdktf.TerraformResource

	dynamic bool
}

// NewFsxCsi creates the driver. Mounting calls no AWS API, so unless it
// provisions it has neither a controller nor a role.
func NewFsxCsi(scope cdk.Construct, id string, props FsxCsiProps) (*FsxCsi, error) {
	faults, cluster := props.validateFor(fsxCsi), props.Cluster
	cluster.checkIdentity(&faults)
	if props.DynamicProvisioning {
		cluster.checkBindable(&faults, props.Binding)
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *FsxCsi {
		// The region is given because pods cannot reach instance metadata.
		region := Values{"region": cluster.Region}
		values := Values{"controller": region, "node": region}
		var release cdktf.TerraformResource
		if props.DynamicProvisioning {
			release = s.installController(cluster, controller{
				Descriptor: fsxCsi, options: props.ControllerOptions, helm: props.HelmProvider,
				policyName: "provision", policy: s.fsxPolicy(), values: values,
			})
		} else {
			values = values.with(Values{"controller": Values{"replicaCount": 0, "podDisruptionBudget": Values{"enabled": false}}})
			release = s.using(props.HelmProvider).install(fsxCsi.Chart, fsxCsi.Namespace, props.ChartSource, values, props.Values)
		}
		return &FsxCsi{Construct: s.scope, Role: s.createdRole(), Resource: release, dynamic: props.DynamicProvisioning}
	})
}

func (s resourceScope) fsxPolicy() []iampolicy.Statement {
	return []iampolicy.Statement{
		{Action: append(iampolicy.Actions("fsx:", "CreateFileSystem DescribeFileSystems TagResource"), "s3:ListBucket"), Resource: iampolicy.Everything()},
		{
			// The driver tags what it creates, so it cannot delete or resize any other file system.
			Action: iampolicy.Actions("fsx:", "DeleteFileSystem UpdateFileSystem"), Resource: iampolicy.Everything(),
			Condition: iampolicy.If("Null", "aws:ResourceTag/CSIVolumeName", "false"),
		},
		{Action: []string{"iam:CreateServiceLinkedRole"}, Resource: iampolicy.Everything(), Condition: iampolicy.If("StringEquals", "iam:AWSServiceName", "fsx.amazonaws.com")},
		{
			Action:   iampolicy.Actions("iam:", "AttachRolePolicy CreateServiceLinkedRole PutRolePolicy"),
			Resource: []string{s.arn("iam::*:role/aws-service-role/s3.data-source.lustre.fsx.amazonaws.com/*")},
		},
	}
}
