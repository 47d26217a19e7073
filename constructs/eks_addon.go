package constructs

import (
	"cmp"
	"encoding/json"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/upstream"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/dataawseksaddonversion"
	"github.com/drydock/drydock/internal/providers/aws/eksaddon"
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// AddonOptions tune an EKS add-on.
type AddonOptions struct {
	// Version is the add-on's version, such as v1.11.1-eksbuild.8, or `latest`. Both `latest` and the default are looked up once, and held until
	// the cluster's `version` or `imageRevision` changes. Default: EKS's default for the cluster's version.
	Version string `yaml:"version"`
	// Values are the add-on's configuration values, merged over those that Drydock sets.
	Values Values `yaml:"values"`
	// Tags are AWS tags for the add-on, beside the provider's.
	Tags map[string]string `yaml:"tags"`
}

// LatestVersion as an add-on's Version asks for the newest that EKS offers for the cluster.
const LatestVersion = "latest"

var addonVersion = check.NewFormat(`latest|v\d+\.\d+\.\d+[\w.-]*`, "the version of an EKS add-on",
	"write it like v1.11.1-eksbuild.8, or latest; `aws eks describe-addon-versions` lists them")

func (o AddonOptions) validate() fault.List {
	var faults fault.List
	addonVersion.Check(&faults, fault.At("version"), o.Version)
	o.Values.check(&faults)
	check.Tags(&faults, fault.At("tags"), o.Tags)
	return faults
}

// EksAddonOptions are an entry of `addons.eks` in drydock.yaml, or a section
// such as `addons.efsCsi`. An add-on gets a role if it has any permission.
type EksAddonOptions struct {
	AddonOptions `yaml:",inline"`
	// Permissions are added to those that AWS advises for the EBS, EFS and CloudWatch add-ons.
	Permissions `yaml:",inline"`
	// Binding is how the pods get their IAM role: podIdentity or irsa. Default: podIdentity.
	Binding Binding `yaml:"binding"`
	// Namespace is the namespace in which the add-on puts ServiceAccount. Default: known for AWS's own add-ons.
	Namespace string `yaml:"namespace"`
	// ServiceAccount is the add-on's service account, which gets the role. Default: known for AWS's own add-ons.
	ServiceAccount string `yaml:"serviceAccount"`
}

// WithDefaults returns the options with every default filled in for the named add-on.
func (o EksAddonOptions) WithDefaults(name string) EksAddonOptions {
	known := describeEksAddon(name)
	o.Namespace = cmp.Or(o.Namespace, known.Namespace)
	o.ServiceAccount = cmp.Or(o.ServiceAccount, known.ServiceAccount.Name)
	o.Binding = cmp.Or(o.Binding, PodIdentity)
	return o
}

func (o EksAddonOptions) validate(name string) fault.List {
	o = o.WithDefaults(name)
	faults := o.AddonOptions.validate()
	checkAddonName(&faults, name)
	checkBinding(&faults, o.Binding)
	o.check(&faults)
	check.Namespace.Check(&faults, fault.At("namespace"), o.Namespace)
	check.ServiceAccount.Check(&faults, fault.At("serviceAccount"), o.ServiceAccount)
	switch {
	case !o.isEmpty():
		const remedy = "name the pods that get the role; `aws eks describe-addon-configuration` shows their service account"
		check.Required(&faults, fault.At("serviceAccount"), o.ServiceAccount, remedy)
		check.Required(&faults, fault.At("namespace"), o.Namespace, "give the namespace of the add-on's pods")
	case o.ServiceAccount != "" && len(describeEksAddon(name).ServiceAccount.Policies) == 0:
		faults.Warn(fault.At("policies"), "", "is missing, so the add-on's calls to AWS will fail", "give it policies or allow")
	}
	return faults
}

func init() { installer.RegisterDefault(EksAddonOptions.resolve) }

// registerEksAddon registers an add-on that takes EksAddonOptions. Without a Path it is an entry of addons.eks.
func registerEksAddon(d addon.Descriptor) {
	if d.Path == nil {
		d.Path = fault.At("addons", "eks", d.EksName)
	}
	installer.Register(d, EksAddonOptions.resolve)
}

// describeEksAddon returns the zero descriptor for an add-on that has none.
func describeEksAddon(name string) addon.Descriptor {
	d, _ := addon.ByEksName(name)
	return d
}

func (o EksAddonOptions) resolve(d addon.Descriptor, _ installer.Platform) installer.AddOn {
	a, full := installer.AddOn{Descriptor: d, Faults: o.validate(d.EksName)}, o.WithDefaults(d.EksName)
	if full.Namespace != "" {
		a.Namespaces = []string{full.Namespace}
	}
	if full.ServiceAccount != "" {
		a.Role = roleFor(serviceAccount{full.Namespace, full.ServiceAccount}, full.Binding)
	}
	a.Install = installEksAddon(func(s installer.Stack, cluster Cluster) (*EksAddon, error) {
		return NewEksAddon(s.Scope, s.ID, EksAddonProps{EksAddonOptions: o, Name: d.EksName, Cluster: cluster, DependsOn: s.DependsOn})
	})
	return a
}

// EksAddonProps configure an EksAddon.
type EksAddonProps struct {
	EksAddonOptions
	// Name is EKS's name for the add-on, such as coredns. No tokens. Default: the construct's id.
	Name    string
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// DependsOn should name a node group: an add-on with nowhere to run fails after 20 minutes.
	DependsOn []cdktf.ITerraformDependable
}

// EksAddon is an add-on that EKS installs.
type EksAddon struct {
	Construct cdk.Construct
	// Role is the aws_iam_role of its pods, or nil if it needs none.
	Role cdktf.TerraformResource
	// Resource is the aws_eks_addon, which completes once the add-on is active.
	Resource cdktf.TerraformResource
}

// NewEksAddon creates an add-on at a pinned version, with its role if it needs one.
func NewEksAddon(scope cdk.Construct, id string, props EksAddonProps) (*EksAddon, error) {
	name := cmp.Or(props.Name, id)
	faults := props.validate(name)
	props.Cluster.checkTakesAddons(&faults)
	props.Cluster.checkBindable(&faults, props.Binding)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EksAddon {
		resource := s.addon(props.Cluster, s.addonWithRole(props.Cluster, name, props.EksAddonOptions))
		return &EksAddon{Construct: s.scope, Role: s.createdRole(), Resource: resource}
	})
}

func (s resourceScope) addonWithRole(cluster Cluster, name string, options EksAddonOptions) addonInstall {
	options = options.WithDefaults(name)
	a, account := addonInstall{name: name, AddonOptions: options.AddonOptions}, describeEksAddon(name).ServiceAccount
	if len(account.Policies) > 0 || !options.isEmpty() {
		a.identity = s.newIdentity(cluster, serviceAccount{options.Namespace, options.ServiceAccount}, options.Binding, account.Siblings...)
		a.identity.attach(account.Policies...)
		a.identity.permit(options.Permissions)
	}
	if name == coredns.EksName && cluster.CorednsOnFargate {
		a.Values = corednsFargateValues(cluster).with(a.Values)
	}
	if name == cloudWatch.EksName {
		a.Values = cloudWatchValues(cluster, a.Version).with(a.Values)
		a.after = s.insightsLogs(cluster)
	}
	return a
}

func (c Cluster) checkTakesAddons(faults *fault.List) {
	c.checkIdentity(faults)
	requireCluster(faults, "Version", c.Version)
}

// addonInstall is what an aws_eks_addon is made from.
type addonInstall struct {
	AddonOptions
	name string
	// identity is nil for an add-on that calls no AWS API.
	identity *identity
	// preserve leaves the add-on running when its resource is destroyed.
	preserve bool
	after    []dependable
}

// takesValues reports whether the add-on is known to have a schema. One that has none might refuse even {}.
func (a addonInstall) takesValues() bool {
	versions := upstream.AddonVersions(a.name)
	if i := slices.IndexFunc(versions, func(v upstream.AddonVersion) bool { return v.Version == a.Version }); i >= 0 {
		return versions[i].Schema != ""
	}
	return len(versions) > 0 && !slices.ContainsFunc(versions, func(v upstream.AddonVersion) bool { return len(v.DefaultFor) > 0 && v.Schema == "" })
}

func (s resourceScope) addon(cluster Cluster, a addonInstall) cdktf.TerraformResource {
	s = s.waitingFor(a.after...)
	config := &eksaddon.EksAddonConfig{
		Provider: s.provider, DependsOn: s.after(),
		ClusterName:              &cluster.Name,
		AddonName:                &a.name,
		AddonVersion:             new(s.addonVersion(cluster, a)),
		ResolveConflictsOnCreate: new("OVERWRITE"),
		ResolveConflictsOnUpdate: new("OVERWRITE"),
		Preserve:                 a.preserve,
		Tags:                     tftext.Map(a.Tags),
	}
	if key := describeEksAddon(a.name).TolerationsKey; key != "" && cluster.OnlyHyperPodNodes {
		a.Values = valuesAt(key, cluster.tolerations()).with(a.Values)
	}
	// No values are written as {}, since the provider would keep the last ones if they were left out.
	if len(a.Values) > 0 || a.takesValues() {
		values, _ := json.MarshalIndent(Values{}.with(a.Values), "", "  ") // Validate has shown that they encode
		config.ConfigurationValues = tftext.Ptr(string(values))
	}
	if i := a.identity; i != nil {
		config.DependsOn = s.after(i.grants...)
		// The add-on makes the binding itself, so that it precedes the pods.
		if i.binding == Irsa {
			config.ServiceAccountRoleArn = &i.arn
		} else {
			config.PodIdentityAssociation = []*eksaddon.EksAddonPodIdentityAssociation{{RoleArn: &i.arn, ServiceAccount: &i.account.name}}
		}
	}
	return eksaddon.NewEksAddon(s.scope, new("addon"), config)
}

func (s resourceScope) addonVersion(cluster Cluster, a addonInstall) string {
	lookup := &dataawseksaddonversion.DataAwsEksAddonVersionConfig{
		Provider: s.provider, AddonName: &a.name, KubernetesVersion: &cluster.Version,
	}
	until := []string{a.name, cluster.Version, cluster.ImageRevision}
	switch a.Version {
	case "":
	case LatestVersion:
		lookup.MostRecent, until = true, append(until, LatestVersion)
	default:
		return a.Version
	}
	current := dataawseksaddonversion.NewDataAwsEksAddonVersion(s.scope, new("current-version"), lookup)
	return inputOf(s.pin("version", current.Version(), until...))
}
