package constructs

import (
	"maps"
	"slices"
	"strconv"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/providers/aws/eksnodegroup"
	"github.com/drydock/drydock/internal/providers/aws/launchtemplate"
	"github.com/drydock/drydock/internal/synth/tfblock"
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
		prerequisites := slices.Concat(nodeRole.grants, g.beforeSecurityGroup())
		if g.AwsAuth != nil && g.OS == Windows {
			prerequisites = append(prerequisites, g.AwsAuth.admitAs(nodeRole, nodeUsername, "eks:kube-proxy-windows"))
		} else if g.AwsAuth != nil {
			prerequisites = append(prerequisites, g.AwsAuth.admit(nodeRole))
		}
		template, reference := g.managedTemplate()
		name, prefix := g.names(g.Name, nodeGroupPrefixLimit)
		config := &eksnodegroup.EksNodeGroupConfig{
			Provider: g.provider, DependsOn: g.after(prerequisites...), Lifecycle: g.lifecycle("scaling_config[0].desired_size"),
			ClusterName:         &g.Cluster.Name,
			NodeGroupName:       name,
			NodeGroupNamePrefix: prefix,
			NodeRoleArn:         &nodeRole.arn,
			SubnetIds:           tftext.List(g.subnetIDs()),
			CapacityType:        new(g.capacityType()),
			LaunchTemplate:      reference,
			ScalingConfig:       &eksnodegroup.EksNodeGroupScalingConfig{MinSize: number(g.Min), MaxSize: number(g.Max), DesiredSize: g.desiredSize()},
			UpdateConfig:        g.updateConfig(),
			Timeouts:            &eksnodegroup.EksNodeGroupTimeouts{Update: g.updateTimeout()},
			Labels:              tftext.Map(g.nodeLabels()),
			Taint:               g.managedTaints(),
			NodeRepairConfig:    g.repairConfig(),
			Tags:                tftext.Map(g.GroupTags),
		}
		if typeInTemplate := g.CapacityBlock || g.LaunchTemplate != nil && g.LaunchTemplate.SetsInstanceType; !typeInTemplate {
			config.InstanceTypes = tftext.List(g.InstanceTypes)
		}
		if !g.hasOwnImage() {
			image := g.image(g.Cluster.Version)
			config.AmiType = &image.AmiType
			config.Version = &g.Cluster.Version
			config.ReleaseVersion = g.pinRelease(image.ReleaseParameter, template)
		} else {
			// Left out, it would keep a live group's type, and EKS cannot switch that group to an image of its own.
			config.AmiType = new("CUSTOM")
		}
		group := eksnodegroup.NewEksNodeGroup(g.scope, new("group"), config)
		scalingGroup := group.Resources().Get(number(0)).AutoscalingGroups().Get(number(0)).Name()
		g.tagScalingGroup(scalingGroup)
		return &ManagedNodes{NodeGroup{
			Construct: g.scope, RoleName: nodeRole.name, RoleArn: nodeRole.arn, LaunchTemplate: template, Resource: group,
			Role: nodeRole.resource, AutoScalingGroupName: *scalingGroup,
		}}
	})
}

// managedTemplate returns no resource if the template is the user's.
func (g nodeBuilder) managedTemplate() (cdktf.TerraformResource, *eksnodegroup.EksNodeGroupLaunchTemplate) {
	if own := g.LaunchTemplate; own != nil {
		return nil, &eksnodegroup.EksNodeGroupLaunchTemplate{Id: &own.ID, Version: &own.Version}
	}
	template := launchtemplate.NewLaunchTemplate(g.scope, new("template"), g.templateConfig())
	return template, &eksnodegroup.EksNodeGroupLaunchTemplate{Id: template.Id(), Version: latestVersion(template)}
}

// pinRelease renews the pin with each version of the template. The provider sends a release only
// if it has changed, and without one EKS takes its newest, from which it cannot go back.
func (g nodeBuilder) pinRelease(parameter string, template cdktf.TerraformResource) *string {
	if own := g.LaunchTemplate; own != nil {
		return g.releaseIn(g.pinImage(parameter, own.ID, own.Version))
	}
	pin := g.pinImage(parameter)
	pin.AddOverride(new("lifecycle.replace_triggered_by"), []string{tfblock.Address(template) + ".latest_version"})
	return g.releaseIn(pin)
}

func (g nodeBuilder) updateConfig() *eksnodegroup.EksNodeGroupUpdateConfig {
	config := &eksnodegroup.EksNodeGroupUpdateConfig{MaxUnavailable: number(g.MaxUnavailable)}
	// A reservation has no room for the nodes that EKS would launch first. The archived bindings' provider, 6.25, lacks the setting.
	if g.CapacityReservationID != "" && !g.hasOlderProvider("6.46.0") {
		config.UpdateStrategy = new("MINIMAL")
	}
	return config
}

// updateTimeout lets the largest group be replaced. The provider's own hour covers the launch
// of the spare nodes, and EKS gives each round of nodes 15 minutes to drain and one to settle.
func (g nodeBuilder) updateTimeout() *string {
	const launchMinutes, roundMinutes = 60, 16
	rounds := (g.Max + g.MaxUnavailable - 1) / g.MaxUnavailable
	return new(strconv.Itoa(launchMinutes+rounds*roundMinutes) + "m")
}

// ValidateManaged reports what EKS refuses in a managed group, and a self-managed one may have.
func (o NodeGroupOptions) ValidateManaged() fault.List {
	const longestKey = 63
	var faults fault.List
	for _, key := range slices.Sorted(maps.Keys(o.Labels)) {
		if check.LabelKey.Matches(key) && len(key) > longestKey {
			faults.Add(fault.At("labels", key), key, "is longer than the 63 characters, prefix included, that EKS allows in a managed group", "shorten it, or make the group self-managed")
		}
	}
	for _, key := range o.spotKeys() {
		faults.Add(fault.At(key), "", "cannot be set for a managed group, which is all Spot or all on-demand, by EKS's own strategy",
			"make the group self-managed, or have one group of each kind")
	}
	if len(o.TargetGroupArns) > 0 {
		faults.Add(fault.At("targetGroupArns"), "", "cannot be set for a managed group, whose Auto Scaling group is EKS's",
			"make the group self-managed, or use a TargetGroupBinding of the load balancer controller")
	}
	return faults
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
