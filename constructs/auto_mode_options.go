package constructs

import (
	"slices"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
)

var builtInPools = []string{"general-purpose", "system"}

// AutoModeOptions are the `cluster.autoMode` section of drydock.yaml.
type AutoModeOptions struct {
	// BuiltInPools lists which of AWS's own node pools are on: general-purpose or system. They use the control plane's subnets. Default: both; an
	// empty list leaves only your own pools.
	BuiltInPools []string `yaml:"builtInPools"`
	// IngressScheme says who can reach the load balancers of the ingress class auto-alb: internal or internet-facing. Default: internal.
	IngressScheme string `yaml:"ingressScheme"`
	// ReclaimPolicy is what becomes of a volume of the storage class auto-ebs when its claim is deleted: Retain or Delete. Default: Retain, or
	// Delete if drydock.yaml gives the cluster `protect: false`.
	ReclaimPolicy string `yaml:"reclaimPolicy"`
	// NodePolicies are more IAM policies for the role of your own pools' nodes: ARNs, or names of AWS's own. No tokens.
	NodePolicies []string `yaml:"nodePolicies"`
}

// Pools returns the built-in pools that are on.
func (o AutoModeOptions) Pools() []string {
	if o.BuiltInPools == nil {
		return slices.Clone(builtInPools)
	}
	return o.BuiltInPools
}

func (o AutoModeOptions) validate() (faults fault.List) {
	check.Each(&faults, fault.At("builtInPools"), o.BuiltInPools, func(path fault.Path, name string) {
		check.OneOf(&faults, path, name, builtInPools...)
	})
	check.OneOf(&faults, fault.At("ingressScheme"), o.IngressScheme, "internal", "internet-facing")
	check.OneOf(&faults, fault.At("reclaimPolicy"), o.ReclaimPolicy, "Retain", "Delete")
	checkPolicies(&faults, fault.At("nodePolicies"), o.NodePolicies)
	return faults
}

// checkAutoMode takes the options with their defaults.
func (o EksClusterOptions) checkAutoMode(faults *fault.List, vpc Vpc) {
	if o.AutoMode == nil {
		return
	}
	faults.Nest(fault.At("autoMode"), o.AutoMode.validate())
	if vpc.PodCidr != "" {
		faults.Warn(fault.At("autoMode"), "", "gives pods addresses in their nodes' subnets, and not in the pods' range",
			"remove network.podCidr, unless other nodes are to use it")
	}
	if o.Subnets == ControlPlaneSubnets && len(o.AutoMode.Pools()) > 0 {
		faults.Add(fault.At("autoMode", "builtInPools"), "", "would launch nodes in the control plane's subnets, which are too small for them",
			"set it to [] and add an entry to nodePools, or give the cluster `subnets: private`")
	}
}

func (o EksClusterOptions) checkAdoptedAutoMode(faults *fault.List) {
	if o.AutoMode == nil {
		return
	}
	faults.Nest(fault.At("autoMode"), o.AutoMode.validate())
	if o.AutoMode.BuiltInPools != nil {
		faults.Add(fault.At("autoMode", "builtInPools"), "", "is not read for an adopted cluster",
			"remove it, and change compute_config among the imported resources")
	}
}
