package stacks

import (
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/synth/installer"
)

var (
	karpenterProfileOutput = output{"karpenter_instance_profile", "The instance profile for an EC2NodeClass of your own"}
	autoModeRoleOutput     = output{"auto_mode_node_role", "The name of the role for a NodeClass of your own"}
)

// karpenter takes the place of the add-on's own Install, since later tiers wait for its pools too.
func (a *addonsStack) karpenter() (step platform.AddOn) {
	if !platform.Has[platform.Karpenter](a.Resolved) {
		return step
	}
	wanted := platform.ComputeOf[platform.Karpenter](a.Resolved)
	step.ID, step.Tier = "karpenter", addon.Provisioners
	step.Install = func(s installer.Stack) ([]cdktf.ITerraformDependable, error) {
		built, err := constructs.NewKarpenter(s.Scope, s.ID, constructs.KarpenterProps{
			KarpenterOptions: wanted.Options, Cluster: a.cluster, OneReplica: a.HasRoomForOneKarpenter(), NoInternet: a.NoInternet(),
			BesideAutoMode: platform.Has[platform.AutoMode](a.Resolved), RemoveNodes: true, Credentials: a.Credentials, DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		publish(a.stack, karpenterProfileOutput, built.InstanceProfile)
		pools, err := a.nodePools(wanted.NodePools, constructs.NodePoolProps{Karpenter: built, Tags: a.Tags})
		return slices.Concat(built.Ready, pools), err
	}
	return step
}

// autoMode precedes every add-on, since it needs none, and any may need its pools.
func (a *addonsStack) autoMode() error {
	if !platform.Has[platform.AutoMode](a.Resolved) {
		return nil
	}
	wanted, addons := platform.ComputeOf[platform.AutoMode](a.Resolved), a.options.Addons
	built, err := constructs.NewAutoMode(a.scope, "auto-mode", constructs.AutoModeProps{
		AutoModeOptions: wanted.Options, Cluster: a.cluster, DependsOn: a.earlier,
		OtherDefaultStorage: a.Adopted || addons.EbsCsi != nil, OtherDefaultIngress: a.Adopted || addons.LoadBalancerController != nil,
	})
	if err != nil {
		return err
	}
	publish(a.stack, autoModeRoleOutput, built.NodeRoleName)
	props := constructs.NodePoolProps{AutoMode: built, DependsOn: a.earlier}
	if !a.Adopted && a.Cluster.RoleArn == "" { // another role may not be allowed to launch with tags
		props.Tags = a.Tags
	}
	pools, err := a.nodePools(wanted.NodePools, props)
	a.earlier = slices.Concat(a.earlier, []cdktf.ITerraformDependable{built.StorageClass, built.IngressClass}, pools)
	return err
}

func (a *addonsStack) nodePools(pools platform.NodePools, props constructs.NodePoolProps) (ready []cdktf.ITerraformDependable, _ error) {
	for _, pool := range pools {
		if a.pools == nil {
			a.pools = cdk.NewConstruct(a.scope, new("node-pools"))
		}
		props.NodePoolOptions, props.Cluster, props.Vpc = pool.NodePoolOptions, a.cluster, a.readVpc()
		built, err := constructs.NewNodePool(a.pools, pool.Name, props)
		if err != nil {
			return nil, err
		}
		ready = append(ready, built.Resource)
	}
	return ready, nil
}
