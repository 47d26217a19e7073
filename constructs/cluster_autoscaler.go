package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var clusterAutoscaler = addon.Descriptor{
	Path: fault.At("addons", "clusterAutoscaler"),
	ID:   "cluster-autoscaler",
	Chart: addon.Chart{
		Repository: "https://kubernetes.github.io/autoscaler", Name: "cluster-autoscaler", Version: "9.59.0", Release: "cluster-autoscaler",
		Images: []addon.Image{{Key: "image.repository", Repository: "registry.k8s.io/autoscaling/cluster-autoscaler"}},
	},
	Namespace:      "kube-system",
	ServiceAccount: addon.ServiceAccount{Name: "cluster-autoscaler", Key: "rbac.serviceAccount", NeedsRole: true},
	Pods:           addon.Pods{Replicas: 1},
	TolerationsKey: "tolerations",
}

func init() { installer.Register(clusterAutoscaler, ClusterAutoscalerOptions.resolve) }

// autoscalerTags maps Kubernetes versions to releases of the autoscaler, which
// simulates that version's scheduler. Any other version gets its first release.
var autoscalerTags = map[string]string{
	"1.30": "v1.30.7", "1.31": "v1.31.5", "1.32": "v1.32.7", "1.33": "v1.33.6", "1.34": "v1.34.5", "1.35": "v1.35.2", "1.36": "v1.36.1",
}

// ClusterAutoscalerOptions are the `addons.clusterAutoscaler` section of drydock.yaml.
type ClusterAutoscalerOptions struct {
	ControllerOptions `yaml:",inline"`
}

func (o ClusterAutoscalerOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveController(d, p)
	if p.FixedSize {
		a.Faults.Warn(nil, "", "has no group to scale", "give a group a max above its min")
	}
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := NewClusterAutoscaler(s.Scope, s.ID, ClusterAutoscalerProps{
			ClusterAutoscalerOptions: o, Cluster: cluster, Sidecars: p.Sidecars, DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
	return a
}

// ClusterAutoscalerProps configure a ClusterAutoscaler.
type ClusterAutoscalerProps struct {
	ClusterAutoscalerOptions
	Cluster Cluster
	// Sidecars says that Istio injects them. They have emptyDir volumes, so the autoscaler
	// is told to remove nodes whose pods have such volumes, and what is in those is lost.
	Sidecars bool

	Provider     cdktf.TerraformProvider
	HelmProvider cdktf.TerraformProvider
	// DependsOn should name coredns, and the LoadBalancerController if there is one.
	DependsOn []cdktf.ITerraformDependable
}

// ClusterAutoscaler resizes the node groups that have Autoscaled set.
type ClusterAutoscaler struct {
	Construct cdk.Construct
	// Role is the aws_iam_role of its pods.
	Role cdktf.TerraformResource
	// Resource is the helm_release.
	Resource cdktf.TerraformResource
}

// NewClusterAutoscaler creates the autoscaler at the cluster's version, with its role.
func NewClusterAutoscaler(scope cdk.Construct, id string, props ClusterAutoscalerProps) (*ClusterAutoscaler, error) {
	faults, cluster := props.validateFor(clusterAutoscaler), props.Cluster
	cluster.checkTakesAddons(&faults)
	cluster.checkBindable(&faults, props.Binding)

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *ClusterAutoscaler {
		arguments := Values{"balance-similar-node-groups": true, "expander": "least-waste"}
		if props.Sidecars {
			arguments["skip-nodes-with-local-storage"] = false
		}
		release := s.installController(cluster, controller{
			Descriptor: clusterAutoscaler, options: props.ControllerOptions, helm: props.HelmProvider,
			policyName: "autoscaler", policy: s.autoscalerPolicy(cluster),
			values: Values{
				"fullnameOverride": clusterAutoscaler.Chart.Release,
				"awsRegion":        cluster.Region,
				"autoDiscovery":    Values{"clusterName": cluster.Name},
				"image":            Values{"tag": autoscalerImageTag(cluster.Version)},
				"extraArgs":        arguments,
			},
		})
		return &ClusterAutoscaler{Construct: s.scope, Role: s.createdRole(), Resource: release}
	})
}

func autoscalerImageTag(version string) string {
	first := "v" + version + ".0"
	if tftext.IsToken(version) {
		return *cdktf.Token_AsString(cdktf.Fn_Lookup(autoscalerTags, &version, first), nil)
	}
	return cmp.Or(autoscalerTags[version], first)
}

func (s resourceScope) autoscalerPolicy(cluster Cluster) []iampolicy.Statement {
	return []iampolicy.Statement{
		{Action: iampolicy.Actions("autoscaling:Describe", "AutoScalingGroups AutoScalingInstances LaunchConfigurations ScalingActivities"), Resource: iampolicy.Everything()},
		{Action: iampolicy.Actions("ec2:", "DescribeImages DescribeInstanceTypes DescribeLaunchTemplateVersions GetInstanceTypesFromInstanceRequirements"), Resource: iampolicy.Everything()},
		{Action: []string{"eks:DescribeNodegroup"}, Resource: []string{s.arn("eks:" + cluster.Region + ":" + *s.caller().AccountId() + ":nodegroup/" + cluster.Name + "/*")}},
		{
			Action: iampolicy.Actions("autoscaling:", "SetDesiredCapacity TerminateInstanceInAutoScalingGroup"), Resource: iampolicy.Everything(),
			Condition: ownedBy(cluster),
		},
	}
}

// ownedBy narrows a statement to the cluster's own Auto Scaling groups.
func ownedBy(cluster Cluster) iampolicy.Condition {
	return iampolicy.If("StringEquals", "autoscaling:ResourceTag/"+clusterTag(cluster.Name), "owned")
}
