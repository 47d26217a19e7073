package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/installer"
)

var nodeTerminationHandler = addon.Descriptor{
	Path: fault.At("addons", "nodeTerminationHandler"),
	ID:   "node-termination-handler",
	Chart: addon.Chart{
		Repository: "oci://public.ecr.aws/aws-ec2/helm", Name: "aws-node-termination-handler", Version: "0.27.6",
		Release: "spot-interruption-handler",
		Images:  []addon.Image{{Key: "image.repository", Repository: "public.ecr.aws/aws-ec2/aws-node-termination-handler"}},
	},
	Namespace: "kube-system",
}

func init() { installer.Register(nodeTerminationHandler, NodeTerminationHandlerOptions.resolve) }

// NodeTerminationHandlerOptions are the `addons.nodeTerminationHandler` section of drydock.yaml.
type NodeTerminationHandlerOptions struct {
	ChartSource `yaml:",inline"`
	// Values are Helm values, merged over those that Drydock sets.
	Values Values `yaml:"values"`
}

func (o NodeTerminationHandlerOptions) validateAll() fault.List {
	faults := o.validate()
	o.Values.check(&faults)
	return faults
}

func (o NodeTerminationHandlerOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveChart(d, p, o.validateAll())
	a.Unneeded = !p.HandleSpot
	a.Install = installWith(func(s installer.Stack, _ Cluster) (dependable, error) {
		built, err := NewNodeTerminationHandler(s.Scope, s.ID, NodeTerminationHandlerProps{
			NodeTerminationHandlerOptions: o, DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
	return a
}

// NodeTerminationHandlerProps configure a NodeTerminationHandler.
type NodeTerminationHandlerProps struct {
	NodeTerminationHandlerOptions

	// Provider is a Helm provider.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// NodeTerminationHandler drains a self-managed node when EC2 gives notice that it takes the Spot Instance back.
// It reads the node's own metadata, so it needs no role and no queue, and changes nothing of the nodes.
type NodeTerminationHandler struct {
	Construct cdk.Construct
	// Resource is the helm_release.
	Resource cdktf.TerraformResource
}

// NewNodeTerminationHandler creates the release of AWS's handler, as a DaemonSet.
func NewNodeTerminationHandler(scope cdk.Construct, id string, props NodeTerminationHandlerProps) (*NodeTerminationHandler, error) {
	return build(within(scope, props.Provider, props.DependsOn), id, props.validateAll(), func(s resourceScope) *NodeTerminationHandler {
		chart := nodeTerminationHandler.Chart
		values := Values{
			"fullnameOverride":         chart.Release,
			"daemonsetAffinity":        onSelfManagedNodes(),
			"excludeFromLoadBalancers": true,
			// A node drains itself when its group ends it, and maintenance is no interruption.
			"enableASGLifecycleDraining": false, "enableScheduledEventDraining": false,
			"resources": Values{"requests": Values{"cpu": "10m", "memory": "40Mi"}},
		}
		release := s.release(chart.Release, ChartOptions{
			Chart: chart.Name, Repository: cmp.Or(props.Repository, chart.Repository), Version: cmp.Or(props.Version, chart.Version),
			Namespace: nodeTerminationHandler.Namespace, Values: values.with(props.mirrorValues(chart)).with(props.Values),
			// Its nodes come and go, and nothing needs it to be running, so it holds no deploy up.
			Wait: new(false),
		})
		return &NodeTerminationHandler{Construct: s.scope, Resource: release}
	})
}

// onSelfManagedNodes goes by the labels of those who handle interruptions themselves, since a label of ours would replace the nodes.
func onSelfManagedNodes() Values {
	var others []Values
	for _, label := range []string{"eks.amazonaws.com/nodegroup", "karpenter.sh/nodepool", "sagemaker.amazonaws.com/cluster-name"} {
		others = append(others, Values{"key": label, "operator": "DoesNotExist"})
	}
	ofEKS := []string{"fargate", "auto", "hybrid"}
	others = append(others, Values{"key": "eks.amazonaws.com/compute-type", "operator": "NotIn", "values": ofEKS})
	return valuesAt("nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms", []Values{{"matchExpressions": others}})
}
