package stacks

import (
	"cmp"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/platform"
)

var (
	hyperPodArnOutput  = output{"hyperpod_cluster_arn", "The HyperPod cluster's ARN"}
	hyperPodRoleOutput = output{"execution_role_arn", "The role of HyperPod's nodes"}
)

func fillHyperPod(s *stack) (err error) {
	options := platform.ComputeOf[platform.HyperPod](s.Resolved).Options
	props := constructs.HyperPodClusterProps{HyperPodClusterOptions: options, ChartsDir: s.places.ChartsDir}
	if props.Cluster, err = s.connect(); err != nil {
		return err
	}
	if props.DependsOn, err = s.gate(props.Cluster); err != nil {
		return err
	}
	props.Vpc = s.readVpc()
	props.Chart.ImageRegistry = cmp.Or(props.Chart.ImageRegistry, s.ImageMirror)
	for _, group := range platform.ComputeOf[platform.NodeGroups](s.Resolved) {
		props.OtherNodes = append(props.OtherNodes, group.NodeGroupOptions)
	}
	hyperPod, err := constructs.NewHyperPodCluster(s.scope, "hyperpod", props)
	if err != nil {
		return err
	}
	publish(s, hyperPodArnOutput, hyperPod.Arn)
	publish(s, hyperPodRoleOutput, hyperPod.RoleArn)
	return nil
}
