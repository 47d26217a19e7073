package platform

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

// AutoMode is EKS's, with the pools that it serves.
type AutoMode struct {
	Options constructs.AutoModeOptions
	NodePools
	// BuiltIn stands for AWS's own pools, if any is on.
	BuiltIn []Pool
}

// Stack implements Compute.
func (AutoMode) Stack() string { return stackgraph.Cluster }

// SecurityGroupID implements Compute.
func (AutoMode) SecurityGroupID(c constructs.Cluster) string { return c.ClusterSecurityGroupID }

// Pools implements Compute.
func (a AutoMode) Pools() []Pool { return append(a.NodePools.Pools(), a.BuiltIn...) }

// OnlyAutoMode reports whether all nodes are Auto Mode's, which bring their own network, DNS and Pod Identity agent.
func (r *Resolved) OnlyAutoMode() bool { return len(r.Compute) == 1 && Has[AutoMode](r) }

// partsOfAutoMode are the add-ons that do not run on its nodes, each with what takes its place.
var partsOfAutoMode = map[string]string{
	"vpcCni": "their own network", "kubeProxy": "their own proxy", "coredns": "their own DNS", "podIdentityAgent": "their own agent",
	"ebsCsi":            "their own driver, with the class " + constructs.AutoModeStorageClass,
	"clusterAutoscaler": "no group to scale", "eks-node-monitoring-agent": "their own agent",
}

// Validate implements Compute.
func (a AutoMode) Validate(r *Resolved) fault.List {
	faults := a.validate(r)
	if r.Cluster.EgressCidrs != nil && !r.NoNat {
		faults.Warn(fault.At("cluster", "egressCidrs"), "", "does not bind Auto Mode's nodes, which are in the security group that EKS makes",
			"restrict them by routes, or by network policies")
	}
	if !r.OnlyAutoMode() {
		return faults
	}
	if !slices.ContainsFunc(a.Pools(), func(p Pool) bool { return p.RunsSystemPods }) {
		faults.Warn(fault.At("cluster", "autoMode", "builtInPools"), "", "is empty, and no other pool takes pods that tolerate nothing",
			"add an entry with no taint to nodePools")
	}
	for _, added := range r.AddOns {
		switch instead, replaced := partsOfAutoMode[added.Name()]; {
		case replaced && (added.Named || added.Tuned):
			faults.Add(added.Path, "", "is of no use where all nodes are Auto Mode's, since they have "+instead, "remove it")
		case added.Name() == "loadBalancerController":
			faults.Warn(added.Path, "", "does what Auto Mode does, with the class "+constructs.AutoModeIngressClass,
				"keep it only for Gateways, or for load balancers that it has made, which Auto Mode cannot take over")
		}
	}
	return faults
}
