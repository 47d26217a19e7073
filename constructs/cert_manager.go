package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
)

var certManager = addon.Descriptor{
	Path:        fault.At("addons", "certManager"),
	EksName:     "cert-manager",
	AlsoInEks:   true,
	Groups:      []string{"cert-manager.io"},
	Pods:        addon.Pods{Replicas: 6},
	WebhookPort: 10260,
	// adot looks for its resource types.
	Tier: addon.Definitions,
}

var certManagerAccount = serviceAccount{"cert-manager", "cert-manager"}

func init() { installer.Register(certManager, CertManagerOptions.resolve) }

// CertManagerOptions are the `addons.certManager` section of drydock.yaml.
type CertManagerOptions struct {
	AddonOptions `yaml:",inline"`
	// ZoneIDs are the hosted zones in which a ClusterIssuer may answer DNS-01 challenges. The role may change only their TXT records. Default: no role.
	ZoneIDs []string `yaml:"zoneIds"`
}

func (o CertManagerOptions) validate() fault.List {
	faults := o.AddonOptions.validate()
	checkZoneIDs(&faults, o.ZoneIDs)
	return faults
}

func (o CertManagerOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate(), Namespaces: []string{certManagerAccount.namespace}}
	if len(o.ZoneIDs) > 0 {
		a.Role = roleFor(certManagerAccount, PodIdentity)
		checkRoute53Reachable(&a.Faults, p)
	}
	a.Install = installEksAddon(func(s installer.Stack, cluster Cluster) (*EksAddon, error) {
		return NewCertManager(s.Scope, s.ID, CertManagerProps{CertManagerOptions: o, Cluster: cluster, DependsOn: s.DependsOn})
	})
	return a
}

// CertManagerProps configure cert-manager.
type CertManagerProps struct {
	CertManagerOptions
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// DependsOn should name a node group, coredns, and the LoadBalancerController if there is one.
	DependsOn []cdktf.ITerraformDependable
}

// NewCertManager creates EKS's add-on of cert-manager, at the addresses that an EksAddon of the same id has.
func NewCertManager(scope cdk.Construct, id string, props CertManagerProps) (*EksAddon, error) {
	faults := props.validate()
	props.Cluster.checkTakesAddons(&faults)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EksAddon {
		install := addonInstall{name: certManager.EksName, AddonOptions: props.AddonOptions}
		if len(props.ZoneIDs) > 0 {
			// EKS lists no permissions for this add-on, so the add-on cannot make the association.
			i := s.newIdentity(props.Cluster, certManagerAccount, PodIdentity)
			i.allow("dns-challenges", s.challengePolicy(props.ZoneIDs)...)
			install.after = i.bind()
		}
		return &EksAddon{Construct: s.scope, Resource: s.addon(props.Cluster, install), Role: s.createdRole()}
	})
}

func (s resourceScope) challengePolicy(zoneIDs []string) []iampolicy.Statement {
	zones := s.hostedZoneArns(zoneIDs)
	return []iampolicy.Statement{
		{
			Action: []string{"route53:ChangeResourceRecordSets"}, Resource: zones,
			Condition: iampolicy.If("ForAllValues:StringEquals", "route53:ChangeResourceRecordSetsRecordTypes", "TXT"),
		},
		{Action: []string{"route53:ListResourceRecordSets"}, Resource: zones},
		{Action: []string{"route53:GetChange"}, Resource: []string{s.arn("route53:::change/*")}},
		{Action: []string{"route53:ListHostedZonesByName"}, Resource: iampolicy.Everything()},
	}
}
