package stacks

import (
	"cmp"

	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/stackgraph"
	"github.com/drydock/drydock/internal/platform"
)

var (
	hyperPodArnOutput  = output{"hyperpod_cluster_arn", "The HyperPod cluster's ARN"}
	hyperPodRoleOutput = output{"execution_role_arn", "The role of HyperPod's nodes"}
)

func fillHyperPod(s *stack) (err error) {
	options := platform.ComputeOf[platform.HyperPod](s.Resolved).Options
	options.HyperPodAddonOptions = constructs.HyperPodAddonOptions{} // which later stacks install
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

// readHyperPod returns the cluster for a later stack.
func (s *stack) readHyperPod() (name, arn string) {
	options := platform.ComputeOf[platform.HyperPod](s.Resolved).Options
	return options.WithDefaults(s.Name, s.Vpc).Name, hyperPodArnOutput.from(s.remoteState(stackgraph.HyperPod))
}

// trainingSample follows what its pods mount.
func (s *stack) trainingSample(mountable []cdktf.ITerraformDependable) error {
	hyperPod := platform.ComputeOf[platform.HyperPod](s.Resolved)
	if !hyperPod.Options.Sample {
		return nil
	}
	group := hyperPod.Options.SampleGroup()
	_, err := constructs.NewHyperPodSample(s.scope, constructs.TrainingSampleName, constructs.HyperPodSampleProps{
		Group: group, InstanceGroup: hyperPod.Groups[group], Claim: s.FirstClaim(), ImageRegistry: s.ImageMirror, DependsOn: mountable,
	})
	return err
}
