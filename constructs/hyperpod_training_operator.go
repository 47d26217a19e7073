package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/installer"
)

var hyperPodTrainingOperator = addon.Descriptor{
	Path:      fault.At("hyperpod", "trainingOperator"),
	EksName:   "amazon-sagemaker-hyperpod-training-operator",
	AlsoInEks: true,
	Needs:     []string{"cert-manager"},
}

var trainingOperatorAccount = serviceAccount{"aws-hyperpod", "hp-training-operator-controller-manager"}

func init() { installer.Register(hyperPodTrainingOperator, HyperPodTrainingOperatorOptions.resolve) }

// HyperPodTrainingOperatorOptions are the `hyperpod.trainingOperator` section of drydock.yaml.
type HyperPodTrainingOperatorOptions struct {
	AddonOptions `yaml:",inline"`
}

func (o HyperPodTrainingOperatorOptions) resolve(d addon.Descriptor, _ installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate(), Role: roleFor(trainingOperatorAccount, PodIdentity)}
	a.Pods.Replicas, a.Endpoints = 1, []string{"sagemaker.api"}
	a.Install = installEksAddon(func(s installer.Stack, cluster Cluster) (*EksAddon, error) {
		return NewHyperPodTrainingOperator(s.Scope, s.ID, HyperPodTrainingOperatorProps{
			HyperPodTrainingOperatorOptions: o, Cluster: cluster, DependsOn: s.DependsOn,
		})
	})
	return a
}

// HyperPodTrainingOperatorProps configure the training operator.
type HyperPodTrainingOperatorProps struct {
	HyperPodTrainingOperatorOptions
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// DependsOn should name the HyperPodCluster, cert-manager, and the HyperPodTeams if there are any.
	DependsOn []cdktf.ITerraformDependable
}

// NewHyperPodTrainingOperator creates the add-on that runs a HyperPodPyTorchJob, and its role.
func NewHyperPodTrainingOperator(scope cdk.Construct, id string, props HyperPodTrainingOperatorProps) (*EksAddon, error) {
	faults := props.validate()
	props.Cluster.checkTakesAddons(&faults)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EksAddon {
		// The add-on refuses an association of its own.
		i := s.newIdentity(props.Cluster, trainingOperatorAccount, PodIdentity)
		i.attach("AmazonSageMakerHyperPodTrainingOperatorAccess")
		install := addonInstall{name: hyperPodTrainingOperator.EksName, AddonOptions: props.AddonOptions, after: i.bind()}
		return &EksAddon{Construct: s.scope, Resource: s.addon(props.Cluster, install), Role: s.createdRole()}
	})
}
