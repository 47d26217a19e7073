// Package stackgraph names a platform's stacks, and says which follows which.
package stackgraph

import "slices"

// The stacks' names, which are also those of their state files.
const (
	Network = "network"
	Cluster = "cluster"
	Nodes   = "nodes"
	Addons  = "addons"

	Lustre   = "lustre"
	HyperPod = "hyperpod"
	Volumes  = "volumes"

	// ClusterEfs is the file system of Kubernetes, and Efs is that of Nomad.
	ClusterEfs = "cluster-efs"
	Efs        = "efs"
	Nomad      = "nomad"
)

type stack struct {
	name string
	// reads are stacks whose outputs it cannot do without, and after those that it only waits for.
	reads, after []string
}

// stacks are in deploy order.
var stacks = []stack{
	{name: Network},
	{name: Efs, reads: []string{Network}},
	{name: ClusterEfs, reads: []string{Network}},
	{name: Lustre, reads: []string{Network}},
	{name: Cluster, reads: []string{Network}},
	{name: Nodes, reads: []string{Cluster}},
	{name: HyperPod, reads: []string{Cluster}},
	{name: Addons, reads: []string{Cluster, ClusterEfs}, after: []string{Nodes, HyperPod}},
	{name: Volumes, reads: []string{Lustre, Cluster}, after: []string{Nodes, Addons}},
	{name: Nomad, reads: []string{Network, Efs}},
}

func named(name string) stack {
	if i := slices.Index(Names(), name); i >= 0 {
		return stacks[i]
	}
	return stack{}
}

// Names lists every stack that a platform can have, in deploy order.
func Names() (names []string) {
	for _, stack := range stacks {
		names = append(names, stack.name)
	}
	return names
}

// After lists the stacks that one waits for although it may read nothing of them.
func After(name string) []string { return named(name).after }

// Follows lists all that must outlive a stack, if the platform has them.
func Follows(name string) []string {
	follows := slices.Concat(named(name).reads, After(name))
	for _, earlier := range After(name) {
		follows = append(follows, After(earlier)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(follows)))
}
