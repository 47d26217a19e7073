package constructs

import (
	"cmp"
	"strconv"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/providers/kubernetes/storageclassv1"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// The classes of an AutoMode. Their names differ from those of the EBS driver and the load balancer controller, which may run beside it.
const (
	AutoModeStorageClass = "auto-ebs"
	AutoModeIngressClass = "auto-alb"
)

const autoModeGroup = "eks.amazonaws.com"

// AutoModeProps configure an AutoMode.
type AutoModeProps struct {
	// AutoModeOptions are those of the cluster. BuiltInPools is not read here.
	AutoModeOptions
	Cluster Cluster
	// OtherDefaultStorage and OtherDefaultIngress say that the cluster has such a class already. Default: these become the defaults.
	OtherDefaultStorage, OtherDefaultIngress bool

	Provider           cdktf.TerraformProvider
	KubernetesProvider cdktf.TerraformProvider
	HelmProvider       cdktf.TerraformProvider
	DependsOn          []cdktf.ITerraformDependable
}

// AutoMode is what EKS leaves to you in a cluster whose Auto Mode is on: a StorageClass, an IngressClass,
// and a role for the nodes of your own pools. Give it to a NodePool.
type AutoMode struct {
	Construct cdk.Construct
	// NodeRole is the aws_iam_role of those nodes, and NodeRoleName its name.
	NodeRole     cdktf.TerraformResource
	NodeRoleName string
	// StorageClass is the kubernetes_storage_class_v1, and IngressClass the helm_release of that class and its parameters.
	StorageClass, IngressClass cdktf.TerraformResource
	// Ready must precede every pool.
	Ready []cdktf.ITerraformDependable
}

// NewAutoMode creates the two classes, and the nodes' role with its access entry. EksClusterOptions.AutoMode switches Auto Mode on.
func NewAutoMode(scope cdk.Construct, id string, props AutoModeProps) (*AutoMode, error) {
	faults := props.validate()
	props.Cluster.checkIdentity(&faults)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *AutoMode {
		// Not the role of the built-in pools, whose access entry is EKS's to make and to delete.
		nodes := s.child("nodes")
		nodeRole := nodes.autoNodeRole(props.Cluster.Name + "-pool-node")
		nodeRole.attach(props.NodePolicies...)
		_, admitted := nodes.accessEntry(props.Cluster, AccessOptions{
			Principal: nodeRole.arn, Type: AccessEc2, Policies: map[string]AccessScope{"AmazonEKSAutoNodePolicy": {}},
		})
		return &AutoMode{
			Construct: s.scope, NodeRole: nodeRole.resource, NodeRoleName: nodeRole.name, Ready: append(admitted, nodeRole.grants...),
			StorageClass: s.using(props.KubernetesProvider).autoStorageClass(props),
			IngressClass: s.using(props.HelmProvider).autoIngressClass(props),
		}
	})
}

func (s resourceScope) autoStorageClass(props AutoModeProps) cdktf.TerraformResource {
	parameters, policy := map[string]string{"type": defaultDiskType, "encrypted": "true"}, cmp.Or(props.ReclaimPolicy, "Retain")
	if policy == "Retain" {
		// The driver's default. A class's policy cannot change, and the provider makes a new class only for new parameters.
		parameters["csi.storage.k8s.io/fstype"] = "ext4"
	}
	if key := s.kmsKey(""); key != "" {
		parameters["kmsKeyId"] = key
	}
	isDefault := map[string]string{"storageclass.kubernetes.io/is-default-class": strconv.FormatBool(!props.OtherDefaultStorage)}
	return storageclassv1.NewStorageClassV1(s.scope, new("storage-class"), &storageclassv1.StorageClassV1Config{
		Provider: s.provider, DependsOn: s.after(), Lifecycle: ignoring(labelsPath),
		Metadata:           &storageclassv1.StorageClassV1Metadata{Name: new(AutoModeStorageClass), Annotations: tftext.Map(isDefault)},
		StorageProvisioner: new("ebs.csi." + autoModeGroup), Parameters: tftext.Map(parameters),
		VolumeBindingMode: new("WaitForFirstConsumer"), AllowVolumeExpansion: true, ReclaimPolicy: &policy,
		// No other node can mount its volumes.
		AllowedTopologies: &storageclassv1.StorageClassV1AllowedTopologies{
			MatchLabelExpressions: []*storageclassv1.StorageClassV1AllowedTopologiesMatchLabelExpressions{
				{Key: new(autoModeGroup + "/compute-type"), Values: tftext.List([]string{"auto"})},
			},
		},
	})
}

func (s resourceScope) autoIngressClass(props AutoModeProps) cdktf.TerraformResource {
	const parameters = "IngressClassParams"
	isDefault := Values{"ingressclass.kubernetes.io/is-default-class": strconv.FormatBool(!props.OtherDefaultIngress)}
	return s.objectsRelease("ingress-class", AutoModeIngressClass, ChartOptions{Namespace: "kube-system"}, []Values{
		{
			"apiVersion": autoModeGroup + "/v1", "kind": parameters, "metadata": Values{"name": AutoModeIngressClass},
			"spec": Values{"scheme": cmp.Or(props.IngressScheme, "internal")},
		},
		{
			"apiVersion": "networking.k8s.io/v1", "kind": "IngressClass", "metadata": Values{"name": AutoModeIngressClass, "annotations": isDefault},
			"spec": Values{
				"controller": autoModeGroup + "/alb", "parameters": Values{"apiGroup": autoModeGroup, "kind": parameters, "name": AutoModeIngressClass},
			},
		},
	})
}
