package adopt

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

func (r *reader) readNodeGroups(ctx context.Context) error {
	groups, err := r.nodeGroupsOf(ctx, r.Cluster)
	for _, group := range groups {
		if err := r.readNodeGroup(ctx, group); err != nil {
			return err
		}
	}
	return err
}

func (r *reader) readNodeGroup(ctx context.Context, g *types.Nodegroup) error {
	name := aws.ToString(g.NodegroupName)
	r.managedRoles = append(r.managedRoles, aws.ToString(g.NodeRole))
	if g.Status == types.NodegroupStatusDeleting {
		r.note("Node group %s is not imported: it is being deleted.", name)
		return nil
	}
	r.nodeSubnets = append(r.nodeSubnets, g.Subnets...)
	role, err := r.role(ctx, stackgraph.Nodes, aws.ToString(g.NodeRole))
	if err != nil {
		return err
	}
	arguments := args{
		"cluster_name": r.Cluster, "node_group_name": name, "node_role_arn": g.NodeRole, "subnet_ids": g.Subnets,
		"instance_types": g.InstanceTypes, "capacity_type": g.CapacityType, "disk_size": g.DiskSize,
		"labels": labels(g.Labels), "tags": r.ownTags(g.Tags),
		"taint": blocks(g.Taints, func(t types.Taint) args { return args{"key": t.Key, "value": t.Value, "effect": t.Effect} }),
		"scaling_config": block(g.ScalingConfig, func(s *types.NodegroupScalingConfig) args {
			return args{"min_size": s.MinSize, "max_size": s.MaxSize, "desired_size": s.DesiredSize}
		}),
		"update_config": block(g.UpdateConfig, func(u *types.NodegroupUpdateConfig) args {
			if u.UpdateStrategy != "" {
				return nil // older providers have no such argument, and all keep a block that is left out
			}
			return args{"max_unavailable": u.MaxUnavailable, "max_unavailable_percentage": u.MaxUnavailablePercentage}
		}),
		"remote_access": block(g.RemoteAccess, func(a *types.RemoteAccessConfig) args {
			return args{"ec2_ssh_key": a.Ec2SshKey, "source_security_group_ids": a.SourceSecurityGroups}
		}),
	}
	// With an image of its own, a group refuses both in any update.
	if g.AmiType != types.AMITypesCustom {
		arguments["ami_type"], arguments["version"] = g.AmiType, g.Version
	}
	var template []*entry
	if t := g.LaunchTemplate; t != nil {
		arguments["launch_template"] = args{"id": t.Id, "version": t.Version}
		if template, err = r.launchTemplate(ctx, aws.ToString(t.Id), aws.ToString(t.Version)); err != nil {
			return err
		}
	}
	e := r.add(stackgraph.Nodes, "aws_eks_node_group", name, r.Cluster+":"+name, arguments).after(role...).after(template...)
	// Whatever scales the group now must go on doing so: a deploy would otherwise put back today's size.
	e.IgnoreChanges = append(e.IgnoreChanges, "scaling_config[0].desired_size")
	return nil
}
