package constructs

import (
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/providers/aws/autoscalinggroup"
	"github.com/drydock/drydock/internal/providers/aws/eksaccessentry"
	"github.com/drydock/drydock/internal/providers/aws/launchtemplate"
	"github.com/drydock/drydock/internal/synth/iampolicy"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// SelfManagedNodesProps configure SelfManagedNodes.
type SelfManagedNodesProps = NodeGroupProps

// SelfManagedNodes is an Auto Scaling group of EKS nodes. A change to its
// template starts an instance refresh, which launches a new node before it ends
// an old one, except in a capacity reservation. AL2023 nodes drain themselves
// before they go; Bottlerocket nodes shut their pods down gracefully.
type SelfManagedNodes struct{ NodeGroup }

// The hook that internal/synth/userdata's drain.sh completes.
const (
	drainHookName    = "drain"
	drainHookSeconds = 600
)

// NewSelfManagedNodes creates an Auto Scaling group with its role, instance
// profile and launch template, and admits its nodes to the cluster.
func NewSelfManagedNodes(scope cdk.Construct, id string, props SelfManagedNodesProps) (*SelfManagedNodes, error) {
	return buildNodes(scope, id, props, true, func(g nodeBuilder) *SelfManagedNodes {
		nodeRole := g.nodeRole()
		hooks := g.drainHooks(nodeRole)
		template := g.selfManagedTemplate(nodeRole)
		prerequisites := slices.Concat(nodeRole.grants, []dependable{g.admission(nodeRole)}, g.beforeSecurityGroup())
		name, prefix := g.names(g.fullName(), 200)
		config := &autoscalinggroup.AutoscalingGroupConfig{
			Provider: g.provider, DependsOn: g.after(prerequisites...), Lifecycle: g.lifecycle("desired_capacity"),
			Name:                 name,
			NamePrefix:           prefix,
			MinSize:              number(g.Min),
			MaxSize:              number(g.Max),
			DesiredCapacity:      g.desiredSize(),
			VpcZoneIdentifier:    tftext.List(g.subnetIDs()),
			TargetGroupArns:      tftext.List(g.TargetGroupArns),
			InitialLifecycleHook: hooks,
			InstanceRefresh:      g.instanceRefresh(),
			// Rebalancing would terminate healthy nodes unasked.
			SuspendedProcesses: tftext.List([]string{"AZRebalance"}),
			Tag:                g.groupTags(),
			// Auto Scaling retries a launch that fails, as with a new profile or a full zone.
			IgnoreFailedScalingActivities: true,
			// Longer than the hook, which a disruption budget can hold to its end.
			Timeouts: &autoscalinggroup.AutoscalingGroupTimeouts{Delete: new("30m")},
		}
		if g.Spot || len(g.InstanceTypes) > 1 {
			config.MixedInstancesPolicy = g.mixedInstances(template)
		} else {
			template.SetInstanceType(&g.InstanceTypes[0])
			config.LaunchTemplate = &autoscalinggroup.AutoscalingGroupLaunchTemplate{Id: template.Id(), Version: latestVersion(template)}
		}
		group := autoscalinggroup.NewAutoscalingGroup(g.scope, new("group"), config)
		return &SelfManagedNodes{NodeGroup{
			Construct: g.scope, RoleName: nodeRole.name, RoleArn: nodeRole.arn, LaunchTemplate: template, Resource: group,
			Role: nodeRole.resource, AutoScalingGroupName: *group.Name(),
		}}
	})
}

// ValidateSelfManaged reports what only a managed group may have.
func (o NodeGroupOptions) ValidateSelfManaged() (faults fault.List) {
	if o.OS == Windows {
		faults.Add(fault.At("os"), string(Windows), "is offered for managed groups only", "make the group managed")
	}
	if o.NodeRepair != nil && *o.NodeRepair {
		faults.Add(fault.At("nodeRepair"), "true", "is what EKS does for managed groups only", "make the group managed, or remove it")
	}
	if o.LaunchTemplate != nil {
		faults.Add(fault.At("launchTemplate"), "",
			"cannot be used by a self-managed group, whose template must hold its role and the cluster's address",
			"make the group managed, or change Drydock's template with `overrides`")
	}
	return faults
}

func (g nodeBuilder) admission(nodeRole *role) dependable {
	if g.AwsAuth != nil {
		return g.AwsAuth.admit(nodeRole)
	}
	return eksaccessentry.NewEksAccessEntry(g.scope, new("access"), &eksaccessentry.EksAccessEntryConfig{
		Provider: g.provider, DependsOn: g.after(), ClusterName: &g.Cluster.Name, PrincipalArn: &nodeRole.arn, Type: new("EC2_LINUX"),
	})
}

func (g nodeBuilder) selfManagedTemplate(nodeRole *role) launchtemplate.LaunchTemplate {
	config := g.templateConfig()
	config.IamInstanceProfile = &launchtemplate.LaunchTemplateIamInstanceProfile{Arn: g.instanceProfile(g.fullName(), nodeRole, g.after())}
	if g.ImageID == "" {
		config.ImageId = new(inputOf(g.pinImage(g.image(g.Cluster.Version).IDParameter)))
	}
	return launchtemplate.NewLaunchTemplate(g.scope, new("template"), config)
}

// drainHooks hold a terminating node until it has drained itself, and let it say so.
func (g nodeBuilder) drainHooks(nodeRole *role) []*autoscalinggroup.AutoscalingGroupInitialLifecycleHook {
	if !g.os().DrainsItself() {
		return []*autoscalinggroup.AutoscalingGroupInitialLifecycleHook{}
	}
	nodeRole.allow("drain",
		iampolicy.Statement{Action: []string{"autoscaling:DescribeAutoScalingInstances"}, Resource: iampolicy.Everything()},
		iampolicy.Statement{
			Action: []string{"autoscaling:CompleteLifecycleAction"}, Resource: iampolicy.Everything(),
			Condition: ownedBy(g.Cluster),
		},
	)
	return []*autoscalinggroup.AutoscalingGroupInitialLifecycleHook{{
		Name:                new(drainHookName),
		LifecycleTransition: new("autoscaling:EC2_INSTANCE_TERMINATING"),
		HeartbeatTimeout:    number(drainHookSeconds),
		DefaultResult:       new("CONTINUE"),
	}}
}

func (g nodeBuilder) instanceRefresh() *autoscalinggroup.AutoscalingGroupInstanceRefresh {
	// A share of the largest size, so that no more than MaxUnavailable are replaced at any size.
	share := min(max(100*g.MaxUnavailable/g.Max, 1), 100)
	preferences := &autoscalinggroup.AutoscalingGroupInstanceRefreshPreferences{
		MinHealthyPercentage: number(100),
		MaxHealthyPercentage: number(100 + share),
		InstanceWarmup:       new("180"), // time to join before an old node goes
		SkipMatching:         true,
	}
	if g.CapacityReservationID != "" { // which has no room for a spare node
		preferences.MinHealthyPercentage, preferences.MaxHealthyPercentage = number(100-share), nil
	}
	return &autoscalinggroup.AutoscalingGroupInstanceRefresh{Strategy: new("Rolling"), Preferences: preferences}
}

func (g nodeBuilder) mixedInstances(template launchtemplate.LaunchTemplate) *autoscalinggroup.AutoscalingGroupMixedInstancesPolicy {
	var overrides []*autoscalinggroup.AutoscalingGroupMixedInstancesPolicyLaunchTemplateOverride
	for _, name := range g.InstanceTypes {
		overrides = append(overrides, &autoscalinggroup.AutoscalingGroupMixedInstancesPolicyLaunchTemplateOverride{InstanceType: &name})
	}
	return &autoscalinggroup.AutoscalingGroupMixedInstancesPolicy{
		LaunchTemplate: &autoscalinggroup.AutoscalingGroupMixedInstancesPolicyLaunchTemplate{
			LaunchTemplateSpecification: &autoscalinggroup.AutoscalingGroupMixedInstancesPolicyLaunchTemplateLaunchTemplateSpecification{
				LaunchTemplateId: template.Id(), Version: latestVersion(template),
			},
			Override: overrides,
		},
		InstancesDistribution: g.instancesDistribution(),
	}
}
