package constructs

import (
	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/synth/iampolicy"
)

// NodeRoleOptions shape the role that a node group is given.
type NodeRoleOptions struct {
	// RoleName is the role's exact name, which cannot change later. Default: a unique one that starts with the cluster's and the group's.
	RoleName string `yaml:"roleName"`
	// Allow lists the statements of an inline IAM policy for the nodes' role.
	Allow []Grant `yaml:"allow"`
}

func (o NodeRoleOptions) checkRole(faults *fault.List, existingArn string) {
	checkRoleName(faults, o.RoleName, existingArn)
	Permissions{Allow: o.Allow}.check(faults)
	if existingArn != "" && len(o.Allow) > 0 {
		faults.Add(fault.At("allow"), "", "cannot be added to the role in roleArn, which is used as it is",
			"grant it where that role is managed")
	}
}

func (g nodeBuilder) nodeRole() *role {
	if g.RoleArn != "" {
		return existingRole(g.RoleArn)
	}
	created := g.newRoleAs(roleSettings{exactName: g.RoleName}, g.fullName(), g.trustService("ec2"))
	created.attach("AmazonEKSWorkerNodePolicy")
	if !g.Cluster.CniHasRole {
		created.permitCni(g.Cluster)
	}
	created.attach("AmazonEC2ContainerRegistryPullOnly", "AmazonSSMManagedInstanceCore")
	created.permit(Permissions{Policies: g.Policies, Allow: g.Allow})
	return created
}

// permitCni lets the VPC CNI give pods addresses. AWS has no policy of its own for IPv6.
func (r *role) permitCni(cluster Cluster) {
	if !cluster.IPv6 || r.resource == nil {
		r.attach(cniPolicy)
		return
	}
	const reads = "DescribeInstances DescribeInstanceTypes DescribeNetworkInterfaces DescribeSecurityGroups DescribeSubnets DescribeTags"
	interfaces := []string{r.resourceScope.arn("ec2:" + cluster.Region + ":*:network-interface/*")}
	r.allow("cni-ipv6",
		iampolicy.Statement{Action: iampolicy.Actions("ec2:", reads), Resource: iampolicy.Everything()},
		iampolicy.Statement{Action: iampolicy.Actions("ec2:", "AssignIpv6Addresses CreateTags"), Resource: interfaces},
	)
}
