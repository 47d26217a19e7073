package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
)

const eksChartsRepository = "https://aws.github.io/eks-charts"

var loadBalancerChart = builtInChart{
	release: "aws-load-balancer-controller", namespace: "kube-system",
	repository: eksChartsRepository, chart: "aws-load-balancer-controller", version: "3.5.0",
}

const loadBalancerImage = "public.ecr.aws/eks/aws-load-balancer-controller"

// LoadBalancerControllerOptions are the `addons.loadBalancerController` section of drydock.yaml.
type LoadBalancerControllerOptions struct {
	ControllerOptions `yaml:",inline"`
}

// Validate reports what is wrong with the options.
func (o LoadBalancerControllerOptions) Validate() fault.List {
	return o.validateFor("serviceAccount", loadBalancerChart.release)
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
	// Resource is the helm_release. Whatever creates a Service should depend on
	// it: the controller's webhook rejects every one while it is starting.
	Resource cdktf.TerraformResource
}

// NewLoadBalancerController creates the controller with its role.
func NewLoadBalancerController(scope cdk.Construct, id string, props LoadBalancerControllerProps) (*LoadBalancerController, error) {
	faults, cluster := props.Validate(), props.Cluster
	cluster.checkIdentity(&faults)
	cluster.checkBindable(&faults, props.Binding)
	check.Required(&faults, fault.At("VpcID"), props.VpcID, "pass the id of the cluster's VPC")

	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *LoadBalancerController {
		i := s.newIdentity(cluster, serviceAccount{loadBalancerChart.namespace, loadBalancerChart.release}, props.Binding)
		i.allow("load-balancers", s.loadBalancerPolicy()...)
		// Region and VPC are given because pods cannot reach instance metadata.
		values := Values{
			"clusterName": cluster.Name, "region": cluster.Region, "vpcId": props.VpcID,
			"serviceAccount": i.chartValues(), "tolerations": cluster.tolerations(),
		}.with(props.imageValues("image.repository", loadBalancerImage))
		if props.NoInternet {
			values = values.with(Values{"enableShield": false, "enableWaf": false, "enableWafv2": false})
		}
		release := s.using(props.HelmProvider).waitingFor(i.bind()...).install(loadBalancerChart, props.ChartSource, values, props.Values)
		return &LoadBalancerController{Construct: s.scope, Resource: release}
	})
}
