// Package platform is a configuration resolved into plain lists: stacks, compute with its pools, file systems
// and add-ons. Validation and the stacks walk those lists. config.Platform.Resolve fills them.
package platform

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/preflight"
)

// Resolved has every entry under its real name, and every option completed by the other sections.
// It can be made from options that are not valid, since validation reads it.
type Resolved struct {
	Name, Region, Account string
	constructs.Credentials
	Tags        map[string]string
	ImageMirror string
	// Adopted says that the cluster was made by other means, and is described by `imports`.
	Adopted bool
	// Renamed maps the place that each entry with `renamedFrom` had, such as charts.db, to its place now.
	Renamed map[string]string

	// Locate moves a finding from its stack's file to the configuration, if that was read from one.
	Locate func(preflight.Finding) preflight.Finding

	// Vpc is the network as far as it is known before a deploy.
	Vpc   constructs.Vpc
	NoNat bool
	// Cluster is nil if there is none.
	Cluster *constructs.EksClusterOptions

	// Stacks are all that a platform can have, in deploy order.
	Stacks      []Stack
	Compute     []Compute
	FileSystems []FileSystem
	// AddOns are in the order in which they are installed.
	AddOns []AddOn

	// Namespaces have the labels that add-ons give them.
	Namespaces map[string]constructs.NamespaceOptions
	Identities map[string]constructs.WorkloadIdentityOptions
	// Charts each come later than those in their After.
	Charts []Chart
	// RunsNomad says that the platform has a Nomad cluster of its own.
	RunsNomad bool
}

// Stack is what the configuration asks of a stack.
type Stack struct {
	Name string
	// Builds says that the configuration's own sections fill it.
	Builds  bool
	Imports constructs.ImportSet
	// Protected goes by the section that the stack belongs to, or by the top if that is silent or gone.
	Protected bool
	// HoldsData says that its protection refuses a destroy of the whole platform.
	HoldsData bool
}

// FileSystem has a stack of its own, so that it outlives its clients. Either Lustre or Efs is set.
type FileSystem struct {
	Stack  string
	Lustre *constructs.HyperPodStorageOptions
	Efs    *constructs.NomadEfsOptions
	// EfsVolumes is Efs as far as it is known before a deploy, with no ids.
	EfsVolumes *constructs.EfsVolumes
}

// Chart is one of the user's charts.
type Chart struct {
	constructs.ChartOptions
	Name, Stack, Identity string
	After                 []string
}

// Stack returns the stack of that name.
func (r *Resolved) Stack(name string) Stack {
	return first(r.Stacks, func(s Stack) bool { return s.Name == name })
}

// Needs reports whether the configuration has anything to put in a stack.
func (r *Resolved) Needs(stack string) bool {
	return r.Stack(stack).Builds || len(r.Stack(stack).Imports) > 0
}

// FileSystem returns the file system in a stack, or the zero one.
func (r *Resolved) FileSystem(stack string) FileSystem {
	return first(r.FileSystems, func(f FileSystem) bool { return f.Stack == stack })
}

// Chart returns the chart of that name.
func (r *Resolved) Chart(name string) Chart {
	return first(r.Charts, func(c Chart) bool { return c.Name == name })
}

func first[T any](items []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return found
}
