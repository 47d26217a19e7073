package constructs

import (
	"maps"
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"

	"github.com/drydock/drydock/internal/providers/aws/autoscalinggrouptag"
	"github.com/drydock/drydock/internal/providers/aws/eksnodegroup"
	"github.com/drydock/drydock/internal/providers/aws/launchtemplate"
	"github.com/drydock/drydock/internal/synth/tftext"
)

// ManagedNodesProps configure ManagedNodes.
type ManagedNodesProps = NodeGroupProps

// ManagedNodes is an EKS managed node group. EKS admits, updates and drains its nodes.
type ManagedNodes struct{ NodeGroup }

// EKS allows 63 characters, and Terraform appends 26 to a prefix.
const nodeGroupPrefixLimit = 37

// NewManagedNodes creates a managed node group with its role and launch template.
func NewManagedNodes(scope cdk.Construct, id string, props ManagedNodesProps) (*ManagedNodes, error) {
	return buildNodes(scope, id, props, false, func(g nodeBuilder) *ManagedNodes {
		nodeRole := g.nodeRole()
		prerequisites := nodeRole.grants
		if g.AwsAuth != nil {
			prerequisites = append(prerequisites, g.AwsAuth.admit(nodeRole))
		}
		template := launchtemplate.NewLaunchTemplate(g.scope, new("template"), g.templateConfig())
		config := &eksnodegroup.EksNodeGroupConfig{
			Provider: g.provider, DependsOn: g.after(prerequisites...), Lifecycle: g.lifecycle("scaling_config[0].desired_size"),
			ClusterName:         &g.Cluster.Name,
			NodeGroupNamePrefix: namePrefix(g.Name, nodeGroupPrefixLimit),
			NodeRoleArn:         &nodeRole.arn,
			SubnetIds:           tftext.List(g.subnetIDs()),
			CapacityType:        new(g.capacityType()),
			LaunchTemplate:      &eksnodegroup.EksNodeGroupLaunchTemplate{Id: template.Id(), Version: latestVersion(template)},
			ScalingConfig:       &eksnodegroup.EksNodeGroupScalingConfig{MinSize: number(g.Min), MaxSize: number(g.Max), DesiredSize: g.desiredSize()},
			UpdateConfig:        &eksnodegroup.EksNodeGroupUpdateConfig{MaxUnavailable: number(g.MaxUnavailable)},
			Labels:              tftext.Map(g.nodeLabels()),
			Taint:               g.managedTaints(),
		}
		if !g.CapacityBlock { // whose type is in the template
			config.InstanceTypes = tftext.List(g.InstanceTypes)
		}
		if g.ImageID == "" {
			image := g.image(g.Cluster.Version)
			config.AmiType = &image.AmiType
			config.Version = &g.Cluster.Version
			config.ReleaseVersion = g.pinImage(image.ReleaseParameter)
		}
		group := eksnodegroup.NewEksNodeGroup(g.scope, new("group"), config)
		scalingGroup := group.Resources().Get(number(0)).AutoscalingGroups().Get(number(0)).Name()
		g.tagScalingGroup(scalingGroup)
		return &ManagedNodes{NodeGroup{
			Construct: g.scope, RoleName: nodeRole.name, RoleArn: nodeRole.arn, LaunchTemplate: template, Resource: group,
			AutoScalingGroupName: *scalingGroup,
		}}
	})
}

// tagScalingGroup tags the group that EKS made, which the node group's own tags
// do not reach. EKS has already given it the discovery tags.
func (g nodeBuilder) tagScalingGroup(name *string) {
	if !g.Autoscaled {
		return
	}
	tags := g.scaleFromZeroTags()
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		id := "tag-" + strings.ReplaceAll(strings.TrimPrefix(key, nodeTemplateTag), "/", "__")
		autoscalinggrouptag.NewAutoscalingGroupTagA(g.scope, &id, &autoscalinggrouptag.AutoscalingGroupTagAConfig{
			Provider: g.provider, AutoscalingGroupName: name,
			Tag: &autoscalinggrouptag.AutoscalingGroupTagTag{Key: &key, Value: new(tags[key]), PropagateAtLaunch: false},
		})
	}
}

func (g nodeBuilder) capacityType() string {
	switch {
	case g.Spot:
		return "SPOT"
	case g.CapacityBlock:
		return "CAPACITY_BLOCK"
	default:
		return "ON_DEMAND"
	}
}

func (g nodeBuilder) managedTaints() []*eksnodegroup.EksNodeGroupTaint {
	taints := []*eksnodegroup.EksNodeGroupTaint{}
	for _, taint := range parseTaints(g.Taints) {
		taints = append(taints, &eksnodegroup.EksNodeGroupTaint{Key: &taint.Key, Value: tftext.Ptr(taint.Value), Effect: new(taintEffects[taint.Effect])})
	}
	return taints
}
