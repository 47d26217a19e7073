package constructs

import (
	"cmp"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/catalog/hyperpod"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/cloudformationstack"
	"github.com/drydock/drydock/internal/synth/installer"
	"github.com/drydock/drydock/internal/synth/tftext"
)

var taskGovernance = addon.Descriptor{
	Path:        fault.At("hyperpod", "teams"),
	EksName:     "amazon-sagemaker-hyperpod-taskgovernance",
	AlsoInEks:   true,
	WebhookPort: 9443,
	Tier:        addon.Queues,
}

func init() { installer.Register(taskGovernance, HyperPodTeamsOptions.resolve) }

// resolve leaves the faults to HyperPodClusterOptions.Validate, which has the groups.
func (o HyperPodTeamsOptions) resolve(d addon.Descriptor, p installer.Platform) installer.AddOn {
	a := installer.AddOn{Descriptor: d, Releases: []string{"kueue"}, Namespaces: []string{"kueue-system"}}
	a.Pods.Replicas = 1
	for _, team := range sortedKeys(o.Teams) {
		a.Namespaces = append(a.Namespaces, TeamNamespace(team))
	}
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		name, arn := s.HyperPod()
		built, err := NewHyperPodTeams(s.Scope, s.ID, HyperPodTeamsProps{
			HyperPodTeamsOptions: o, Name: name, HyperPodArn: arn, Cluster: cluster, DependsOn: s.DependsOn,
			AwaitNamespaces: slices.ContainsFunc(p.UsedNamespaces, func(used string) bool { return strings.HasPrefix(used, teamNamespacePrefix) }),
		})
		if err != nil {
			return nil, err
		}
		return built.Ready, nil
	})
	return a
}

// HyperPodTeamsProps configure HyperPodTeams.
type HyperPodTeamsProps struct {
	HyperPodTeamsOptions
	// Name is the HyperPod cluster's, and starts the quotas' names. No tokens. Required.
	Name string
	// HyperPodArn is the Arn of the HyperPodCluster. Required.
	HyperPodArn string
	Cluster     Cluster
	// AwaitNamespaces has Ready wait two minutes for the namespaces of new teams. Default: false.
	AwaitNamespaces bool

	Provider cdktf.TerraformProvider
	// DependsOn should name coredns, and cert-manager if there is one.
	DependsOn []cdktf.ITerraformDependable
}

// HyperPodTeams is task governance: the add-on, the cluster's policy, and a quota for each team.
type HyperPodTeams struct {
	Construct cdk.Construct
	// Addon is the aws_eks_addon, and Resource the aws_cloudformation_stack of the policy and the quotas.
	Addon, Resource cdktf.TerraformResource
	// Ready is what the teams' own objects should depend on.
	Ready cdktf.TerraformResource
}

// NewHyperPodTeams creates the add-on, and then the quotas through CloudFormation: the AWS provider has no resource for them.
func NewHyperPodTeams(scope cdk.Construct, id string, props HyperPodTeamsProps) (*HyperPodTeams, error) {
	faults := props.validateTeams(props.Cluster.Region, nil)
	props.Cluster.checkTakesAddons(&faults)
	hyperPodName.Require(&faults, fault.At("Name"), props.Name)
	check.Required(&faults, fault.At("HyperPodArn"), props.HyperPodArn, "take it from the HyperPodCluster")
	if len(props.Teams) == 0 {
		faults.Add(fault.At("teams"), "", "is empty", "add a team")
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *HyperPodTeams {
		t := &HyperPodTeams{Construct: s.scope}
		t.Addon = s.addon(props.Cluster, addonInstall{name: taskGovernance.EksName, AddonOptions: props.TaskGovernance})
		// A policy that is made before the add-on is ready fails for good.
		stack := cloudformationstack.NewCloudformationStack(s.scope, new("quotas"), &cloudformationstack.CloudformationStackConfig{
			Provider: s.provider, DependsOn: s.after(t.Addon),
			Name:         new("hyperpod-teams-" + props.Name),
			TemplateBody: tftext.Ptr(props.governance().Template()),
		})
		t.Resource, t.Ready = stack, stack
		if props.AwaitNamespaces {
			const lateBySeconds = 120 // and no call of SageMaker's tells when they are there
			t.Ready = s.pause("namespaces-appear", lateBySeconds, append(sortedKeys(props.Teams), *stack.Id())...)
		}
		return t
	})
}

func (p HyperPodTeamsProps) governance() hyperpod.Governance {
	strategies := map[Sharing]string{"": "LendAndBorrow", LendAndBorrow: "LendAndBorrow", Lend: "Lend", DontLend: "DontLend"}
	g := hyperpod.Governance{Name: p.Name, ClusterArn: p.HyperPodArn, PriorityClasses: p.PriorityClasses}
	for _, name := range sortedKeys(p.Teams) {
		team := p.Teams[name]
		g.Teams = append(g.Teams, hyperpod.Team{
			Name: name, Machines: team.Quota, Strategy: strategies[team.Sharing], BorrowLimit: *cmp.Or(team.BorrowLimit, new(50)),
			Weight: team.Weight, Preempt: *cmp.Or(team.Preempt, new(true)),
		})
	}
	return g
}
