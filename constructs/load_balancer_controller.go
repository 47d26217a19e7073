package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/installer"
)

const eksChartsRepository = "https://aws.github.io/eks-charts"

var loadBalancerController = addon.Descriptor{
	Path: fault.At("addons", "loadBalancerController"),
	ID:   "load-balancer-controller",
	Chart: addon.Chart{
		Repository: eksChartsRepository, Name: "aws-load-balancer-controller", Version: "3.5.0", Release: "aws-load-balancer-controller",
		Images: []addon.Image{{Key: "image.repository", Repository: "public.ecr.aws/eks/aws-load-balancer-controller"}},
	},
	Namespace:      "kube-system",
	ServiceAccount: addon.ServiceAccount{Name: "aws-load-balancer-controller", Key: "serviceAccount", NeedsRole: true},
	Pods:           addon.Pods{Replicas: 2},
	WebhookPort:    9443,
	TolerationsKey: "tolerations",
	MetadataKeys:   []string{"region", "vpcId"},
	Tier:           addon.ServiceWebhooks,
	Endpoints:      []string{"elasticloadbalancing"},
}

func init() { installer.Register(loadBalancerController, LoadBalancerControllerOptions.resolve) }

// LoadBalancerControllerOptions are the `addons.loadBalancerController` section of drydock.yaml.
type LoadBalancerControllerOptions struct {
	ControllerOptions `yaml:",inline"`
}

func (o LoadBalancerControllerOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := o.resolveController(d, p)
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := NewLoadBalancerController(s.Scope, s.ID, LoadBalancerControllerProps{
			LoadBalancerControllerOptions: o, Cluster: cluster, VpcID: s.VpcID(), NoInternet: p.NoInternet, DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
	return a
}

// LoadBalancerControllerProps configure a LoadBalancerController.
type LoadBalancerControllerProps struct {
	LoadBalancerControllerOptions
	Cluster Cluster
	// VpcID is the cluster's VPC. Required.
	VpcID string
	// NoInternet switches off Shield and WAF, which have no VPC endpoints.
	NoInternet bool

	Provider     cdktf.TerraformProvider
	HelmProvider cdktf.TerraformProvider
	// DependsOn should name coredns.
	DependsOn []cdktf.ITerraformDependable
}

// LoadBalancerController is the AWS Load Balancer Controller.
type LoadBalancerController struct {
	Construct cdk.Construct
	// Role is the aws_iam_role of its pods.
	Role cdktf.TerraformResource
	// Resource is the helm_release. Whatever creates a Service should depend on
	// it: the controller's webhook rejects every one while it is starting.
	Resource cdktf.TerraformResource
}

// NewLoadBalancerController creates the controller with its role.
func NewLoadBalancerController(scope cdk.Construct, id string, props LoadBalancerControllerProps) (*LoadBalancerController, error) {
	faults, cluster := props.validateFor(loadBalancerController), props.Cluster
	cluster.checkIdentity(&faults)
	cluster.checkBindable(&faults, props.Binding)
	check.Required(&faults, fault.At("VpcID"), props.VpcID, "pass the id of the cluster's VPC")

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *LoadBalancerController {
		// Region and VPC are given because pods cannot reach instance metadata.
		values := Values{"clusterName": cluster.Name, "region": cluster.Region, "vpcId": props.VpcID}
		// Otherwise each upgrade makes a new authority, and the webhooks fail until the pods have loaded its certificate.
		values["keepTLSSecret"] = true
		if props.NoInternet {
			values = values.with(Values{"enableShield": false, "enableWaf": false, "enableWafv2": false})
		}
		release := s.installController(cluster, controller{
			Descriptor: loadBalancerController, options: props.ControllerOptions, helm: props.HelmProvider,
			policyName: "load-balancers", policy: s.loadBalancerPolicy(), values: values,
		})
		return &LoadBalancerController{Construct: s.scope, Role: s.createdRole(), Resource: release}
	})
}
