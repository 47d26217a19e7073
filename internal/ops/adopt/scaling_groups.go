package adopt

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/autoscaling/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/sys/awsclient"
)

// readScalingGroups finds self-managed nodes by the tag that EKS requires of them.
func (r *reader) readScalingGroups(ctx context.Context) error {
	groups, err := awsclient.All(ctx, autoscaling.NewDescribeAutoScalingGroupsPaginator(r.aws.AutoScaling, &autoscaling.DescribeAutoScalingGroupsInput{}),
		func(page *autoscaling.DescribeAutoScalingGroupsOutput) []types.AutoScalingGroup {
			return page.AutoScalingGroups
		})
	for _, group := range groups {
		tags := map[string]string{}
		for _, tag := range group.Tags {
			tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
		}
		switch ownership, named := tags["kubernetes.io/cluster/"+r.Cluster]; {
		case !named || tags["eks:nodegroup-name"] != "" || aws.ToString(group.Status) != "": // a status means that it is being deleted
		case ownership == "shared":
			r.note("Auto Scaling group %s is not imported: its tag says that it is shared.", aws.ToString(group.AutoScalingGroupName))
		default:
			if err := r.readScalingGroup(ctx, group, r.ownTags(tags)); err != nil {
				return err
			}
		}
	}
	return err
}

func (r *reader) readScalingGroup(ctx context.Context, g types.AutoScalingGroup, own labels) error {
	name := aws.ToString(g.AutoScalingGroupName)
	subnets := strings.FieldsFunc(aws.ToString(g.VPCZoneIdentifier), func(c rune) bool { return c == ',' || c == ' ' })
	r.nodeSubnets = append(r.nodeSubnets, subnets...)
	var tags []args
	for _, key := range slices.Sorted(maps.Keys(own)) {
		tag := g.Tags[slices.IndexFunc(g.Tags, func(tag types.TagDescription) bool { return aws.ToString(tag.Key) == key })]
		tags = append(tags, args{"key": key, "value": verbatim(own[key]), "propagate_at_launch": aws.ToBool(tag.PropagateAtLaunch)})
	}
	var metrics, suspended []*string
	for _, metric := range g.EnabledMetrics {
		metrics = append(metrics, metric.Metric)
	}
	for _, process := range g.SuspendedProcesses {
		suspended = append(suspended, process.ProcessName)
	}
	// desired_capacity is left out, and so to whatever scales the group now.
	arguments := args{
		"name": name, "min_size": g.MinSize, "max_size": g.MaxSize, "vpc_zone_identifier": subnets, "tag": tags,
		"capacity_rebalance": g.CapacityRebalance, "context": g.Context, "default_cooldown": g.DefaultCooldown, "default_instance_warmup": g.DefaultInstanceWarmup,
		"desired_capacity_type": g.DesiredCapacityType, "enabled_metrics": metrics, "suspended_processes": suspended,
		"health_check_type": g.HealthCheckType, "health_check_grace_period": aws.ToInt32(g.HealthCheckGracePeriod),
		"max_instance_lifetime": g.MaxInstanceLifetime, "placement_group": g.PlacementGroup, "protect_from_scale_in": g.NewInstancesProtectedFromScaleIn,
		"launch_configuration": g.LaunchConfigurationName,
		"launch_template": block(g.LaunchTemplate, func(t *types.LaunchTemplateSpecification) args {
			return args{"id": t.LaunchTemplateId, "version": t.Version}
		}),
		"mixed_instances_policy": block(g.MixedInstancesPolicy, mixedInstances),
		"instance_maintenance_policy": block(g.InstanceMaintenancePolicy, func(p *types.InstanceMaintenancePolicy) args {
			return args{"min_healthy_percentage": p.MinHealthyPercentage, "max_healthy_percentage": p.MaxHealthyPercentage}
		}),
	}
	if !slices.Equal(g.TerminationPolicies, []string{"Default"}) { // which the provider reads as none
		arguments["termination_policies"] = g.TerminationPolicies
	}
	e := r.add(stackgraph.Nodes, "aws_autoscaling_group", name, name, arguments)
	// These exist only in Terraform. An import leaves them unset, which the first plan would show as a change.
	e.IgnoreChanges = append(e.IgnoreChanges, "force_delete", "force_delete_warm_pool", "ignore_failed_scaling_activities", "wait_for_capacity_timeout")
	if g.WarmPoolConfiguration != nil {
		r.leave(e, "warm_pool")
	}
	if launch := aws.ToString(g.LaunchConfigurationName); launch != "" {
		r.note("Launch configuration %s is used by its name. Neither it nor its role is imported.", launch)
	}
	templates := []*types.LaunchTemplateSpecification{g.LaunchTemplate}
	if mixed := g.MixedInstancesPolicy; mixed != nil && mixed.LaunchTemplate != nil {
		templates = append(templates, mixed.LaunchTemplate.LaunchTemplateSpecification)
		for _, override := range mixed.LaunchTemplate.Overrides {
			templates = append(templates, override.LaunchTemplateSpecification)
		}
		if slices.ContainsFunc(mixed.LaunchTemplate.Overrides, func(o types.LaunchTemplateOverrides) bool { return o.InstanceRequirements != nil }) {
			e.IgnoreChanges = append(e.IgnoreChanges, "mixed_instances_policy[0].launch_template[0].override")
			r.note("%s: its instance requirements cannot be expressed, and are left as they are.", e.address)
		}
	}
	for _, template := range templates {
		if template == nil {
			continue
		}
		if err := r.readLaunch(ctx, e, aws.ToString(template.LaunchTemplateId), cmp.Or(aws.ToString(template.Version), "$Default")); err != nil {
			return err
		}
	}
	return nil
}

// readLaunch imports what a group launches from: a template, and the profile in the version that it uses.
func (r *reader) readLaunch(ctx context.Context, group *entry, templateID, version string) error {
	template, err := r.launchTemplate(ctx, templateID, version)
	if err != nil {
		return err
	}
	group.after(template...)
	used, err := r.templateVersion(ctx, templateID, version)
	if err != nil || used == nil || used.LaunchTemplateData.IamInstanceProfile == nil {
		return err
	}
	named := used.LaunchTemplateData.IamInstanceProfile
	profile, role, err := r.instanceProfile(ctx, cmp.Or(aws.ToString(named.Arn), aws.ToString(named.Name)))
	r.selfManaged[role] = append(r.selfManaged[role], group.after(profile...))
	return err
}

func mixedInstances(policy *types.MixedInstancesPolicy) args {
	specification := func(t *types.LaunchTemplateSpecification) args {
		return args{"launch_template_id": t.LaunchTemplateId, "version": t.Version}
	}
	return args{
		"instances_distribution": block(policy.InstancesDistribution, func(d *types.InstancesDistribution) args {
			return args{
				"on_demand_allocation_strategy": d.OnDemandAllocationStrategy, "on_demand_base_capacity": d.OnDemandBaseCapacity,
				"on_demand_percentage_above_base_capacity": d.OnDemandPercentageAboveBaseCapacity,
				"spot_allocation_strategy":                 d.SpotAllocationStrategy, "spot_instance_pools": d.SpotInstancePools, "spot_max_price": d.SpotMaxPrice,
			}
		}),
		"launch_template": block(policy.LaunchTemplate, func(t *types.LaunchTemplate) args {
			return args{
				"launch_template_specification": block(t.LaunchTemplateSpecification, specification),
				"override": blocks(t.Overrides, func(o types.LaunchTemplateOverrides) args {
					return args{"instance_type": o.InstanceType, "weighted_capacity": o.WeightedCapacity, "launch_template_specification": block(o.LaunchTemplateSpecification, specification)}
				}),
			}
		}),
	}
}
