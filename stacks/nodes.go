package stacks

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/platform"
)

var (
	nodeRolesOutput     = output{"node_role_arns", "The nodes' roles by node group"}
	scalingGroupsOutput = output{"auto_scaling_group_names", "Auto Scaling groups by node group"}
)

func fillNodes(s *stack) error {
	cluster, err := s.connect()
	if err != nil {
		return err
	}
	awsAuth, err := s.awsAuth(cluster)
	if err != nil {
		return err
	}
	sweep, err := s.interfaceSweep(cluster)
	if err != nil {
		return err
	}
	vpc := s.readVpc()
	// A parent for each kind gives a group that changes its kind a new role,
	// which EKS admits separately, and keeps users' names apart from ours.
	managed, selfManaged := cdk.NewConstruct(s.scope, new("managed")), cdk.NewConstruct(s.scope, new("self-managed"))
	roles, scalingGroups := map[string]string{}, map[string]string{}
	ids, err := s.fargateProfiles(cluster, vpc, awsAuth)
	if err != nil {
		return err
	}
	for _, options := range platform.ComputeOf[platform.NodeGroups](s.Resolved) {
		name := options.Name
		props := constructs.NodeGroupProps{
			NodeGroupOptions: options.NodeGroupOptions, Cluster: cluster, Vpc: vpc, AwsAuth: awsAuth, Autoscaled: options.Autoscaled,
			Tags: s.Tags, Guard: s.guard, InterfaceSweep: sweep,
		}
		var group constructs.NodeGroup
		if options.SelfManaged {
			nodes, err := constructs.NewSelfManagedNodes(selfManaged, name, props)
			if err != nil {
				return err
			}
			group = nodes.NodeGroup
		} else {
			nodes, err := constructs.NewManagedNodes(managed, name, props)
			if err != nil {
				return err
			}
			group = nodes.NodeGroup
		}
		roles[name], scalingGroups[name] = group.RoleArn, group.AutoScalingGroupName
		ids = append(ids, *group.Resource.GetStringAttribute(new("id")))
	}
	// Terraform updates what depended on a group before it destroys the group, and this waits
	// for all of them. So a group that leaves the configuration goes only once the new ones are ready.
	roster := cdktf.NewTerraformResource(s.scope, new("roster"), &cdktf.TerraformResourceConfig{TerraformResourceType: new("terraform_data")})
	roster.AddOverride(new("input"), ids)
	publish(s, nodeRolesOutput, roles)
	publish(s, scalingGroupsOutput, scalingGroups)
	return nil
}

// interfaceSweep returns nil if no group has a security group of its own.
func (s *stack) interfaceSweep(cluster constructs.Cluster) (*constructs.InterfaceSweep, error) {
	if !platform.ComputeOf[platform.NodeGroups](s.Resolved).HaveOwnRules() {
		return nil, nil
	}
	return constructs.NewInterfaceSweep(s.scope, "interfaces", constructs.InterfaceSweepProps{Cluster: cluster, Credentials: s.Credentials})
}

// awsAuth returns nil if access entries admit the nodes.
func (s *stack) awsAuth(cluster constructs.Cluster) (*constructs.AwsAuth, error) {
	if s.Cluster.NodeAuth != constructs.NodeAuthAwsAuth {
		return nil, nil
	}
	gate, err := s.gate(cluster)
	if err != nil {
		return nil, err
	}
	return constructs.NewAwsAuth(s.scope, "aws-auth", constructs.AwsAuthProps{DependsOn: gate})
}
