package stacks

import (
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

func fillClusterEfs(s *stack) error {
	efs, err := constructs.NewEfs(s.scope, "efs", constructs.EfsProps{EfsOptions: *s.FileSystem(s.name).ClusterEfs, Name: s.Name + "-cluster", Vpc: s.readVpc()})
	if err != nil {
		return err
	}
	publish(s, efsIDOutput, efs.FileSystem.ID)
	publish(s, efsGroupOutput, efs.FileSystem.SecurityGroupID)
	return nil
}

// efsClass comes after the driver, and before the charts that claim volumes.
func (a *addonsStack) efsClass() error {
	if a.FileSystem(stackgraph.ClusterEfs).ClusterEfs == nil {
		return nil
	}
	state := a.remoteState(stackgraph.ClusterEfs)
	props := constructs.EfsStorageClassProps{
		FileSystem:           constructs.EfsFileSystem{ID: efsIDOutput.from(state), SecurityGroupID: efsGroupOutput.from(state)},
		ClientSecurityGroups: map[string]string{stackgraph.Nodes: a.cluster.NodeSecurityGroupID}, DependsOn: a.earlier,
	}
	if a.Needs(stackgraph.HyperPod) {
		props.ClientSecurityGroups[stackgraph.HyperPod] = a.cluster.HyperPodSecurityGroupID
	}
	if !a.Adopted && a.Cluster.AutoMode != nil {
		props.ClientSecurityGroups["fargate"] = a.cluster.ClusterSecurityGroupID // the one group has one rule, whichever came first
	} else if a.hasFargate() {
		props.ClientSecurityGroups["fargate"] = fargateGroupOutput.from(a.remoteState(stackgraph.Cluster))
	}
	class, err := constructs.NewEfsStorageClass(a.scope, "efs-class", props)
	if err == nil {
		a.earlier = append(a.earlier, class.Resource)
	}
	return err
}
