package constructs

import (
	"maps"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

// NodeGroupProps configure ManagedNodes and SelfManagedNodes.
type NodeGroupProps struct {
	NodeGroupOptions
	// Name starts the names of the group's resources. Default: the construct's id.
	Name    string
	Cluster Cluster
	Vpc     Vpc
	// AwsAuth admits the nodes to a cluster whose NodeAuth is awsAuth. Default: an access entry does.
	AwsAuth *AwsAuth
	// Autoscaled hands the group to a ClusterAutoscaler: it gets the tags that
	// one reads, and Desired is only its first size.
	Autoscaled bool
	// Guard starts the successor of an autoscaled group at the size that the group had reached. Default: at Desired.
	Guard *Guard
	// InterfaceSweep frees the security group of AllowFrom in a destroy. Default: an interface that the CNI leaks would stop it.
	InterfaceSweep *InterfaceSweep
	// Tags go on instances, disks and interfaces, which a provider's default tags do not reach. GroupTags win over them.
	Tags map[string]string

	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// NodeGroup is a group of nodes of either kind.
type NodeGroup struct {
	Construct cdk.Construct
	// RoleName and RoleArn identify the nodes' role.
	RoleName, RoleArn string
	// Role is the aws_iam_role, or nil if the role was given.
	Role cdktf.TerraformResource
	// AutoScalingGroupName is the group that holds the instances.
	AutoScalingGroupName string
	// LaunchTemplate is the aws_launch_template, or nil if the group has your own.
	LaunchTemplate cdktf.TerraformResource
	// Resource is the aws_eks_node_group or the aws_autoscaling_group. Whatever
	// needs a node to run on should depend on it.
	Resource cdktf.TerraformResource
}

type nodeBuilder struct {
	resourceScope
	NodeGroupProps
	selfManaged bool
}

// buildNodes is the part of the two constructors that they share.
func buildNodes[T any](scope cdk.Construct, id string, props NodeGroupProps, selfManaged bool, create func(nodeBuilder) *T) (*T, error) {
	if props.Name == "" {
		props.Name = id
	}
	faults := props.Validate(props.Vpc)
	check.NodeGroupName.Check(&faults, fault.At("Name"), props.Name)
	faults.Nest(nil, props.ValidateTags(props.Tags))
	if selfManaged {
		faults.Nest(nil, props.ValidateSelfManaged())
	} else {
		faults.Nest(nil, props.ValidateManaged())
	}
	if props.Autoscaled {
		faults.Nest(nil, props.ValidateAutoscaled(props.Tags))
	}
	check.Tags(&faults, fault.At("Tags"), props.Tags)
	props.Vpc.checkWiring(&faults)
	faults.Nest(nil, landingZoneOf(scope).checkNodesFit(props.NodeGroupOptions))
	props.Cluster.checkIdentity(&faults)
	props.checkWindowsSupport(&faults)
	requireCluster(&faults, "Version", props.Cluster.Version)
	requireCluster(&faults, "NodeSecurityGroupID", props.Cluster.NodeSecurityGroupID)
	if selfManaged || props.ImageID != "" {
		requireCluster(&faults, "Endpoint", props.Cluster.Endpoint)
		requireCluster(&faults, "CertificateAuthority", props.Cluster.CertificateAuthority)
		requireCluster(&faults, "ServiceCidr", props.Cluster.ServiceCidr)
	}
	if props.Efa {
		requireCluster(&faults, "EfaSecurityGroupID", props.Cluster.EfaSecurityGroupID)
	}
	props.NodeGroupOptions = props.WithDefaults(props.Vpc)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *T {
		return create(nodeBuilder{s, props, selfManaged})
	})
}

func (g nodeBuilder) fullName() string { return g.Cluster.Name + "-" + g.Name }

// names returns the group's exact name, or else the prefix of its name.
func (g nodeBuilder) names(stem string, limit int) (exact, prefix *string) {
	if g.GroupName != "" {
		return &g.GroupName, nil
	}
	return nil, namePrefix(stem, limit)
}

// The labels by which device plugins and the autoscaler know nodes.
const (
	nvidiaLabel = "nvidia.com/gpu.present"
	// nvidiaPluginLabel is left off Bottlerocket nodes, which run a plugin of their own: a second breaks CUDA.
	nvidiaPluginLabel = "drydock/nvidia-plugin"
	neuronLabel       = "aws.amazon.com/neuron.present"
	efaLabel          = "vpc.amazonaws.com/efa.present"
	// gpuLabel makes the autoscaler wait for a new node's GPUs instead of adding another node.
	gpuLabel = "k8s.amazonaws.com/accelerator"
)

func (o NodeGroupOptions) nodeLabels() map[string]string {
	labels := map[string]string{}
	if o.Hardware().Accelerator == Nvidia {
		labels[nvidiaLabel], labels[gpuLabel] = "true", string(Nvidia)
	}
	for _, device := range o.Devices() {
		labels[devicePlugins[device].label] = "true"
	}
	maps.Copy(labels, o.Labels)
	return labels
}
