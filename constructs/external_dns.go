package constructs

import (
	"cmp"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/installer"
)

var externalDNS = addon.Descriptor{
	Path:           fault.At("addons", "externalDns"),
	EksName:        "external-dns",
	AlsoInEks:      true,
	Groups:         []string{"externaldns.k8s.io"},
	Namespace:      "external-dns",
	ServiceAccount: addon.ServiceAccount{Name: "external-dns"},
	Pods:           addon.Pods{Replicas: 1},
}

func init() { installer.Register(externalDNS, ExternalDNSOptions.resolve) }

// ExternalDNSOptions are the `addons.externalDns` section of drydock.yaml.
type ExternalDNSOptions struct {
	AddonOptions `yaml:",inline"`
	// ZoneIDs are the only hosted zones that it reads and changes. Required.
	ZoneIDs []string `yaml:"zoneIds"`
	// Binding is how the pods get their IAM role: podIdentity or irsa. Default: podIdentity.
	Binding Binding `yaml:"binding"`
}

func (o ExternalDNSOptions) validate() fault.List {
	faults := o.AddonOptions.validate()
	checkBinding(&faults, o.Binding)
	if checkZoneIDs(&faults, o.ZoneIDs); len(o.ZoneIDs) == 0 {
		faults.Add(fault.At("zoneIds"), "", "is missing", "list the hosted zones that it may change; `aws route53 list-hosted-zones` shows their ids")
	}
	return faults
}

func (o ExternalDNSOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Faults: o.validate(), Namespaces: []string{d.Namespace}, Role: roleFor(accountOf(d), o.Binding)}
	checkRoute53Reachable(&a.Faults, p)
	a.Install = installEksAddon(func(s installer.Stack, cluster Cluster) (*EksAddon, error) {
		return NewExternalDNS(s.Scope, s.ID, ExternalDNSProps{ExternalDNSOptions: o, Cluster: cluster, DependsOn: s.DependsOn})
	})
	return a
}

// ExternalDNSProps configure external-dns.
type ExternalDNSProps struct {
	ExternalDNSOptions
	Cluster Cluster

	Provider cdktf.TerraformProvider
	// DependsOn should name a node group, coredns, and the LoadBalancerController if there is one.
	DependsOn []cdktf.ITerraformDependable
}

// NewExternalDNS creates EKS's add-on of external-dns, at the addresses that an EksAddon of the same id has.
// It marks its records with the cluster's name and region, and deletes only those.
func NewExternalDNS(scope cdk.Construct, id string, props ExternalDNSProps) (*EksAddon, error) {
	faults, cluster := props.validate(), props.Cluster
	cluster.checkTakesAddons(&faults)
	cluster.checkBindable(&faults, props.Binding)
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *EksAddon {
		install := addonInstall{name: externalDNS.EksName, AddonOptions: props.AddonOptions}
		install.Values = Values{"txtOwnerId": cluster.Name + "." + cluster.Region, "policy": "sync", "triggerLoopOnEvent": true}.with(props.Values)
		// It would stop at the first zone that it may not read. A list of the user's would replace these.
		arguments, _ := install.Values.plain(&faults, nil)["extraArgs"].([]any)
		for _, zone := range props.ZoneIDs {
			arguments = append(arguments, "--zone-id-filter="+zone)
		}
		install.Values["extraArgs"] = arguments
		install.identity = s.newIdentity(cluster, accountOf(externalDNS), cmp.Or(props.Binding, PodIdentity))
		install.identity.allow("records",
			iampolicy.Statement{
				Action:   iampolicy.Actions("route53:", "ChangeResourceRecordSets ListResourceRecordSets ListTagsForResources"),
				Resource: s.hostedZoneArns(props.ZoneIDs),
			},
			iampolicy.Statement{Action: []string{"route53:ListHostedZones"}, Resource: iampolicy.Everything()},
		)
		return &EksAddon{Construct: s.scope, Resource: s.addon(cluster, install), Role: s.createdRole()}
	})
}
