// Package installer is how package constructs hands its add-ons to config and stacks, which
// therefore name none of them, without exporting the means.
package installer

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/hook"
)

// Platform is what the other sections mean for an add-on.
type Platform struct {
	Region, KubernetesVersion, ImageMirror string
	Adopted                                bool
	// RetainVolumes is the default for volumes whose claims are deleted.
	RetainVolumes bool

	HasNodes, HasPrivateNodes bool
	// NoInternet says that some nodes have no way out of the VPC.
	NoInternet      bool
	NoPublicSubnets bool
	// FixedSize says that there are node groups, and that none has room to grow.
	FixedSize bool
	// HandleSpot says that self-managed Spot nodes are to get the termination handler.
	HandleSpot bool
	// Sidecars says that a mesh may put its proxy into pods.
	Sidecars bool
	// Devices are those that want a plugin, and PrivateDevices those of them on private nodes.
	Devices, PrivateDevices []string
	// UsedNamespaces are those that the configuration puts something in.
	UsedNamespaces []string
}

// AddOn is a descriptor, completed by a platform's options.
type AddOn struct {
	addon.Descriptor
	// Faults are those of its options, below Path.
	Faults fault.List
	// Unneeded says that only Faults count: nothing is installed.
	Unneeded bool

	// Role is nil if its pods get none.
	Role *Role
	// NeedsInternet says that private nodes pull its images from outside the VPC.
	NeedsInternet bool
	// Releases are the names of Helm releases that no chart of the user's may have.
	Releases []string
	// Namespaces are those that it creates.
	Namespaces []string
	// KeepsNamespaces says that they stay when it is removed.
	KeepsNamespaces bool
	// Labels go on the user's namespaces.
	Labels NamespaceLabels
	// RetainedClass is its StorageClass, if that keeps a volume whose claim is deleted.
	RetainedClass string

	// Install adds it to the addons stack, and returns what later tiers wait for. It is nil if that stack has nothing to do.
	Install func(Stack) ([]cdktf.ITerraformDependable, error)
}

// Role is an IAM role for a service account.
type Role struct {
	Namespace, ServiceAccount string
	Irsa                      bool
}

// NamespaceLabels are labels for the namespaces that an option lists.
type NamespaceLabels struct {
	Option     string
	Namespaces []string
	Labels     map[string]string
}

// Stack is where an add-on is installed.
type Stack struct {
	Scope cdk.Construct
	ID    string
	// Cluster is a constructs.Cluster, which this package cannot name, since that one imports it.
	Cluster        any
	VpcID, VpcCidr func() string
	// Vpc returns a constructs.Vpc.
	Vpc func() any
	// HyperPod returns the name and the ARN of that cluster.
	HyperPod func() (name, arn string)
	// ChartsDir holds what `drydock fetch` gets.
	ChartsDir string
	// Publish gives the stack an output.
	Publish func(name, description, value string)
	// Profile, Role and Session are who the hooks act as.
	Profile, Role string
	hook.Session
	DependsOn []cdktf.ITerraformDependable
	// Installed holds what Install has returned so far, by descriptor's ID.
	Installed map[string][]cdktf.ITerraformDependable
}
