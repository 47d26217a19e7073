// Package platform is a configuration resolved into plain lists: stacks, compute with its pools, file systems
// and add-ons. Validation and the stacks walk those lists. config.Platform.Resolve fills them.
package platform

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/moduledir"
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
	// LocateFaults does the same for the faults that only a synthesis finds.
	LocateFaults func(fault.List) fault.List

	// Vpc is the network as far as it is known before a deploy.
	Vpc   constructs.Vpc
	NoNat bool
	// Cluster is nil if there is none.
	Cluster *constructs.EksClusterOptions

	// Stacks are all of Drydock's own, needed or not, and the modules, in deploy order.
	Stacks      []Stack
	Links       []Link
	Compute     []Compute
	FileSystems []FileSystem
	// LustreDriver serves every Lustre file system.
	LustreDriver constructs.FsxCsiOptions
	// AddOns are in the order in which they are installed.
	AddOns []AddOn

	// Namespaces have the labels that add-ons give them.
	Namespaces map[string]constructs.NamespaceOptions
	Identities map[string]constructs.WorkloadIdentityOptions
	// Charts, and the manifests among them, each come later than those in their After.
	Charts []Chart
	// RunsNomad says that the platform has a Nomad cluster of its own.
	RunsNomad bool
	// NomadBackups is nil if that has none.
	NomadBackups *constructs.NomadBackupsOptions
}

// Stack is what the configuration asks of a stack.
type Stack struct {
	Name string
	// Builds says that the configuration's own sections fill it.
	Builds  bool
	Imports constructs.ImportSet
	// Module is set for a stack of the user's own.
	Module *Module
	// After lists the stacks that the configuration has it follow, beside those that it always does.
	After []string
	// Protected goes by the section that the stack belongs to, or by the top if that is silent or gone.
	Protected bool
	// HoldsData says that its protection refuses a destroy of the whole platform.
	HoldsData bool
}

// Module is the user's own Terraform.
type Module struct {
	constructs.ModuleOptions
	InputsFrom map[string]string
	// Tags include the platform's.
	Tags       map[string]string
	Kubernetes bool
	// Code is nil unless the source is a folder.
	Code *moduledir.Module
}

// FileSystem has a stack of its own, so that it outlives its clients. One of Lustre, ClusterEfs and Efs is set.
type FileSystem struct {
	Stack      string
	Lustre     *constructs.HyperPodStorageOptions
	ClusterEfs *constructs.EfsOptions
	Efs        *constructs.NomadEfsOptions
	// EfsVolumes is Efs as far as it is known before a deploy, with no ids.
	EfsVolumes *constructs.EfsVolumes

	// Path, Volumes and Sample are those of Lustre's section.
	Path    fault.Path
	Volumes constructs.LustreVolumesOptions
	Sample  bool
}

// Lustres lists those of FileSystems that are Lustre.
func (r *Resolved) Lustres() []FileSystem {
	return slices.DeleteFunc(slices.Clone(r.FileSystems), func(f FileSystem) bool { return f.Lustre == nil })
}

// FirstClaim returns the first claim of any Lustre file system, or "" if there is none.
func (r *Resolved) FirstClaim() string {
	for _, fileSystem := range r.Lustres() {
		if claims := fileSystem.Volumes.Claims; len(claims) > 0 {
			return claims[0]
		}
	}
	return ""
}

// Chart is one of the user's charts, or an entry of manifests.
type Chart struct {
	constructs.ChartOptions
	Name, Stack, Identity string
	After                 []string
	ValuesFrom            map[string]string
	// Manifests is nil for a chart. Beside it, only the namespace of ChartOptions is set.
	Manifests *Manifests
}

// Manifests are plain Kubernetes files.
type Manifests struct {
	constructs.ManifestsOptions
	ValuesFrom map[string]map[string]string
}

// StackNames lists those of Stacks.
func (r *Resolved) StackNames() (names []string) {
	for _, stack := range r.Stacks {
		names = append(names, stack.Name)
	}
	return names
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

func first[T any](items []T, matches func(T) bool) (found T) {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return found
}
