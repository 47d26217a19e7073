package constructs

import "github.com/drydock/drydock/fault"

// NodeRoleOptions shape the role that a node group is given.
type NodeRoleOptions struct {
	// RoleName is the role's exact name, which cannot change later. Default: a unique one that starts with the cluster's and the group's.
	RoleName string `yaml:"roleName"`
	// Allow holds the statements of an inline policy for the nodes' role.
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
		created.attach(cniPolicy)
	}
	created.attach("AmazonEC2ContainerRegistryPullOnly", "AmazonSSMManagedInstanceCore")
	created.permit(Permissions{Policies: g.Policies, Allow: g.Allow})
	return created
}
