// Package stackgraph names a platform's stacks, and says which follows which.
package stackgraph

import (
	"slices"
	"strings"
)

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
	ClusterEfs   = "cluster-efs"
	Efs          = "efs"
	Nomad        = "nomad"
	NomadBackups = "nomad-backups"
)

// LustrePrefix starts the name of each further file system's stack.
const LustrePrefix = Lustre + "-"

// Kind returns Lustre for the stack of any such file system, and else the name itself.
func Kind(name string) string {
	if strings.HasPrefix(name, LustrePrefix) {
		return Lustre
	}
	return name
}

// IsOwn reports whether a stack is one of Drydock's, and so no module.
func IsOwn(name string) bool { return slices.Contains(Names(), Kind(name)) }

// Position returns the place of a stack's kind in the deploy order, or -1 for a module.
func Position(name string) int { return slices.Index(Names(), Kind(name)) }

type stack struct {
	name string
	// reads are stacks whose outputs it cannot do without, and after those that it only waits for.
	reads, after []string
}

// stacks are in deploy order.
var stacks = []stack{
	{name: Network},
	{name: NomadBackups},
	{name: Efs, reads: []string{Network}},
	{name: ClusterEfs, reads: []string{Network}},
	{name: Lustre, reads: []string{Network}},
	{name: Cluster, reads: []string{Network}},
	{name: Nodes, reads: []string{Cluster}},
	{name: HyperPod, reads: []string{Cluster}},
	{name: Addons, reads: []string{Cluster, ClusterEfs}, after: []string{Nodes, HyperPod}},
	{name: Volumes, reads: []string{Lustre, Cluster}, after: []string{Nodes, Addons}},
	{name: Nomad, reads: []string{Network, Efs, NomadBackups}},
}

func named(name string) stack {
	if i := Position(name); i >= 0 {
		return stacks[i]
	}
	return stack{}
}

// Names lists every kind of stack that a platform can have, in deploy order.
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
