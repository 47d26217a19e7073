package constructs

import (
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/iampolicy"
)

var fsxChart = builtInChart{
	release: "aws-fsx-csi-driver", namespace: "kube-system",
	repository: "https://kubernetes-sigs.github.io/aws-fsx-csi-driver", chart: "aws-fsx-csi-driver", version: "1.17.0",
}

const (
	fsxDriverName  = "fsx.csi.aws.com"
	fsxAccount     = "fsx-csi-controller-sa"
	fsxAccountPath = "controller.serviceAccount"
)

var fsxImages = map[string]string{
	"image.repository":                              "public.ecr.aws/fsx-csi-driver/aws-fsx-csi-driver",
	"sidecars.livenessProbe.image.repository":       "public.ecr.aws/csi-components/livenessprobe",
	"sidecars.nodeDriverRegistrar.image.repository": "public.ecr.aws/csi-components/csi-node-driver-registrar",
	"sidecars.provisioner.image.repository":         "public.ecr.aws/csi-components/csi-provisioner",
	"sidecars.resizer.image.repository":             "public.ecr.aws/csi-components/csi-resizer",
}

// FsxCsiOptions are the `lustre.driver` section of drydock.yaml.
type FsxCsiOptions struct {
	ControllerOptions `yaml:",inline"`
	// DynamicProvisioning runs the controller, with a role, so that claims can
	// create file systems of their own. Default: false.
	DynamicProvisioning bool `yaml:"dynamicProvisioning"`
}

// Validate reports what is wrong with the options.
func (o FsxCsiOptions) Validate() fault.List { return o.validateFor(fsxAccountPath, fsxAccount) }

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
	// Resource is the helm_release.
	Resource cdktf.TerraformResource

	dynamic bool
}

// NewFsxCsi creates the driver. Mounting calls no AWS API, so unless it
// provisions it has neither a controller nor a role.
func NewFsxCsi(scope cdk.Construct, id string, props FsxCsiProps) (*FsxCsi, error) {
	faults, cluster := props.Validate(), props.Cluster
	cluster.checkIdentity(&faults)
	if props.DynamicProvisioning {
		cluster.checkBindable(&faults, props.Binding)
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *FsxCsi {
		controller := Values{"replicaCount": 0, "podDisruptionBudget": Values{"enabled": false}}
		if props.DynamicProvisioning {
			i := s.newIdentity(cluster, serviceAccount{fsxChart.namespace, fsxAccount}, props.Binding)
			i.allow("provision", s.fsxPolicy()...)
			s, controller = s.waitingFor(i.bind()...), Values{"serviceAccount": i.chartValues(), "tolerations": cluster.tolerations()}
		}
		// The region is given because pods cannot reach instance metadata.
		region := Values{"region": cluster.Region}
		values := Values{"controller": controller.with(region), "node": region}
		for _, key := range slices.Sorted(maps.Keys(fsxImages)) {
			values = values.with(props.imageValues(key, fsxImages[key]))
		}
		release := s.using(props.HelmProvider).install(fsxChart, props.ChartSource, values, props.Values)
		return &FsxCsi{Construct: s.scope, Resource: release, dynamic: props.DynamicProvisioning}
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
