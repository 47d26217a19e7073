package constructs

import (
	"cmp"
	"encoding/json"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
	"github.com/drydock/drydock/internal/providers/aws/dataawseksaddonversion"
	"github.com/drydock/drydock/internal/providers/aws/eksaddon"
	"github.com/drydock/drydock/internal/tftext"
)

// AddonOptions tune an EKS add-on.
type AddonOptions struct {
	// Version is like v1.11.1-eksbuild.8. Default: EKS's default for the
	// cluster's version, held until that version or ImageRevision changes.
	Version string `yaml:"version"`
	// Values are the add-on's configuration values, laid over Drydock's.
	Values Values `yaml:"values"`
}

var addonVersion = check.NewFormat(`v\d+\.\d+\.\d+[\w.-]*`, "the version of an EKS add-on", "write it like v1.11.1-eksbuild.8; `aws eks describe-addon-versions` lists them")

// Validate reports a malformed version, and values that cannot be written.
func (o AddonOptions) Validate() fault.List {
	var faults fault.List
	addonVersion.Check(&faults, fault.At("version"), o.Version)
	o.Values.check(&faults)
	return faults
}

// EksAddonProps configure an EksAddon.
type EksAddonProps struct {
	AddonOptions
	// Name is EKS's name for the add-on, such as coredns. Default: the construct's id.
	Name    string
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// DependsOn should name a node group: an add-on with nowhere to run fails after 20 minutes.
	DependsOn []cdktf.ITerraformDependable
}

// EksAddon is an add-on that EKS installs.
type EksAddon struct {
	Construct cdk.Construct
	// Resource is the aws_eks_addon, which completes once the add-on is active.
	Resource cdktf.TerraformResource
}

// NewEksAddon creates an add-on at a pinned version.
func NewEksAddon(scope cdk.Construct, id string, props EksAddonProps) (*EksAddon, error) {
	name := cmp.Or(props.Name, id)
	faults := props.Validate()
	check.Name.Check(&faults, fault.At("Name"), name)
	props.Cluster.checkTakesAddons(&faults)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s site) *EksAddon {
		return &EksAddon{Construct: s.scope, Resource: s.addon(props.Cluster, addon{name: name, AddonOptions: props.AddonOptions})}
	})
}

func (c Cluster) checkTakesAddons(faults *fault.List) {
	c.checkIdentity(faults)
	requireCluster(faults, "Version", c.Version)
}

type addon struct {
	AddonOptions
	name string
	// role, if any, is given to account's pods by binding.
	role    *role
	account serviceAccount
	binding Binding
	// preserve leaves the add-on running when its resource is destroyed.
	preserve bool
}

func (s site) addon(cluster Cluster, a addon) cdktf.TerraformResource {
	config := &eksaddon.EksAddonConfig{
		Provider: s.provider, DependsOn: s.after(),
		ClusterName:              &cluster.Name,
		AddonName:                &a.name,
		AddonVersion:             new(s.addonVersion(cluster, a)),
		ResolveConflictsOnCreate: new("OVERWRITE"),
		ResolveConflictsOnUpdate: new("OVERWRITE"),
		Preserve:                 a.preserve,
	}
	if len(a.Values) > 0 {
		values, _ := json.MarshalIndent(a.Values, "", "  ") // Validate has shown that they encode
		config.ConfigurationValues = tftext.Ptr(string(values))
	}
	if a.role != nil {
		config.DependsOn = s.after(a.role.grants...)
		// The add-on makes the binding itself, so that it precedes the pods.
		if a.binding == Irsa {
			config.ServiceAccountRoleArn = &a.role.arn
		} else {
			config.PodIdentityAssociation = []*eksaddon.EksAddonPodIdentityAssociation{{RoleArn: &a.role.arn, ServiceAccount: &a.account.name}}
		}
	}
	return eksaddon.NewEksAddon(s.scope, new("addon"), config)
}

func (s site) addonVersion(cluster Cluster, a addon) string {
	if a.Version != "" {
		return a.Version
	}
	current := dataawseksaddonversion.NewDataAwsEksAddonVersion(s.scope, new("current-version"),
		&dataawseksaddonversion.DataAwsEksAddonVersionConfig{Provider: s.provider, AddonName: &a.name, KubernetesVersion: &cluster.Version})
	return s.pin("version", current.Version(), a.name, cluster.Version, cluster.ImageRevision)
}
