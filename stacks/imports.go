package stacks

import (
	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
)

func fillAdoptedCluster(s *stack, props constructs.EksClusterProps) error {
	adopted := constructs.AdoptedClusterProps{
		EksClusterProps: props, Resources: s.Stack(s.name).Imports, PodIdentityAgent: s.UsesPodIdentity(),
	}
	for _, name := range stackgraph.Names() {
		set := s.Stack(name).Imports
		for _, group := range set.Of("aws_security_group") {
			if id := set[group].ID; id != "" {
				adopted.KeepSecurityGroups = append(adopted.KeepSecurityGroups, id)
			}
		}
	}
	eks, err := constructs.NewAdoptedCluster(s.scope, "eks", adopted)
	if err != nil {
		return err
	}
	// EKS puts the control plane in the cluster's own group, and there is none for EFA or HyperPod.
	publishCluster(s, eks.Cluster, eks.Cluster.NodeSecurityGroupID)
	return nil
}

// withImports returns what fills a stack that may hold imported resources, the configuration's own, or both.
func withImports(fill func(*stack) error) func(*stack) error {
	return func(s *stack) (err error) {
		switch {
		case s.Stack(s.name).Builds:
			err = fill(s)
		case s.name != stackgraph.Network:
			_, err = s.connect()
		}
		if set := s.Stack(s.name).Imports; err == nil && len(set) > 0 {
			_, err = constructs.NewImports(s.scope, "imports", constructs.ImportsProps{Resources: set, Protect: s.Cluster.Protect})
		}
		return err
	}
}
