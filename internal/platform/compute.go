package platform

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
)

// Compute is a kind of node that a cluster has. Each kind is one type.
type Compute interface {
	// Stack names the stack that holds its nodes.
	Stack() string
	Pools() []Pool
	// SecurityGroupID returns the group of its nodes.
	SecurityGroupID(constructs.Cluster) string
	// Endpoints are the VPC endpoints that it needs, beyond any node's, if it has no way out.
	Endpoints() []string
	// BringsDevicePlugins reports whether it installs them for the whole cluster.
	BringsDevicePlugins() bool
	Validate(*Resolved) fault.List
}

// Pool is a group of like nodes, of any kind.
type Pool struct {
	// Path is its entry in drydock.yaml.
	Path fault.Path
	// Stack is that of its Compute.
	Stack       string
	Zones       []string
	Public      bool
	Taints      []string
	Accelerator constructs.Accelerator
	Devices     []constructs.Device
	// RunsSystemPods says that it starts with a node that coredns can be scheduled on.
	RunsSystemPods bool
	// Autoscaled says that the Cluster Autoscaler decides its size.
	Autoscaled bool
	// OnDemand says that Karpenter or Auto Mode launches its nodes when pods need them.
	OnDemand bool
}

// ComputeOf returns the platform's compute of one kind, or the zero one.
func ComputeOf[T Compute](r *Resolved) (kind T) {
	for _, compute := range r.Compute {
		if found, is := compute.(T); is {
			return found
		}
	}
	return kind
}

// Pools lists the pools of every kind of compute.
func (r *Resolved) Pools() (pools []Pool) {
	for _, compute := range r.Compute {
		pools = append(pools, compute.Pools()...)
	}
	return pools
}

// HasNodes reports whether the cluster has nodes of any kind.
func (r *Resolved) HasNodes() bool { return len(r.Compute) > 0 }

// HasPrivateNodes reports whether any node is in a private subnet.
func (r *Resolved) HasPrivateNodes() bool {
	return slices.ContainsFunc(r.Pools(), func(p Pool) bool { return !p.Public })
}

// HasPublicNodes reports whether any node is in a public subnet.
func (r *Resolved) HasPublicNodes() bool {
	return slices.ContainsFunc(r.Pools(), func(p Pool) bool { return p.Public })
}

// NoInternet reports whether some nodes have no way out of the VPC.
func (r *Resolved) NoInternet() bool { return r.NoNat && r.HasPrivateNodes() }

// SystemPools lists the pools that the add-ons' controllers can run on.
func (r *Resolved) SystemPools() []Pool {
	return slices.DeleteFunc(r.Pools(), func(p Pool) bool { return !p.RunsSystemPods })
}
