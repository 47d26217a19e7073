package stacks

import (
	"cmp"
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
)

var (
	hyperPodArnOutput  = output{"hyperpod_cluster_arn", "The HyperPod cluster's ARN"}
	hyperPodRoleOutput = output{"execution_role_arn", "The role of HyperPod's nodes"}
)

func fillHyperPod(s *stack) (err error) {
	props := constructs.HyperPodClusterProps{HyperPodClusterOptions: *s.HyperPod, ChartsDir: s.places.ChartsDir}
	if props.Cluster, err = s.connect(); err != nil {
		return err
	}
	if props.DependsOn, err = s.gate(props.Cluster); err != nil {
		return err
	}
	props.Vpc = s.readVpc()
	props.Chart.ImageRegistry = cmp.Or(props.Chart.ImageRegistry, s.ImageMirror)
	for _, name := range slices.Sorted(maps.Keys(s.NodeGroups)) {
		props.OtherNodes = append(props.OtherNodes, s.NodeGroups[name].NodeGroupOptions)
	}
	hyperPod, err := constructs.NewHyperPodCluster(s.scope, "hyperpod", props)
	if err != nil {
		return err
	}
	publish(s, hyperPodArnOutput, hyperPod.Arn)
	publish(s, hyperPodRoleOutput, hyperPod.RoleArn)
	return nil
}
