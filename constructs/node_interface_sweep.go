package constructs

import (
	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/synth/hook"
)

// InterfaceSweepProps configure an InterfaceSweep.
type InterfaceSweepProps struct {
	// Cluster needs its Name and Region.
	Cluster Cluster
	// Credentials are those of the AWS provider.
	Credentials Credentials

	DependsOn []cdktf.ITerraformDependable
}

// InterfaceSweep deletes the network interfaces that the VPC CNI has left in a node group's own security group, which
// would keep that group from being deleted. Pass it to the node groups of its stack that have AllowFrom.
// The destroy then needs the drydock program, on PATH or named by DRYDOCK_BIN.
type InterfaceSweep struct {
	Construct cdk.Construct
	// Resource has an instance for each security group.
	Resource cdktf.TerraformResource

	// groups holds the ids of the security groups, by the paths of their node groups.
	groups map[string]string
}

// NewInterfaceSweep creates the sweep, to which node groups add their own security groups.
func NewInterfaceSweep(scope cdk.Construct, id string, props InterfaceSweepProps) (*InterfaceSweep, error) {
	var faults fault.List
	props.Cluster.checkIdentity(&faults)
	faults.Nest(fault.At("Credentials"), props.Credentials.Validate())
	target := props.Credentials.target(props.Cluster.Name, props.Cluster.Region)

	return build(within(scope, nil, props.DependsOn), id, faults, func(s resourceScope) *InterfaceSweep {
		// The groups share one block, since a block that goes takes its provisioner along.
		resource := hook.New(s.scope, "sweep", s.after(), hook.Interfaces{Target: target})
		resource.AddOverride(new("input.security_group_id"), "${each.value}")
		resource.AddOverride(new("for_each"), cdktf.Token_AsAny(map[string]string{})) // an empty map would be dropped
		return &InterfaceSweep{Construct: s.scope, Resource: resource, groups: map[string]string{}}
	})
}

// watch adds a security group. The sweep may be nil.
func (i *InterfaceSweep) watch(path, groupID string) {
	if i != nil {
		i.groups[path] = groupID
		i.Resource.AddOverride(new("for_each"), cdktf.Token_AsAny(i.groups))
	}
}
