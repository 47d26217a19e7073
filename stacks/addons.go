package stacks

import (
	"slices"
	"sync"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/platform"
	"github.com/drydock/drydock/internal/providers/aws/dataawsvpc"
	"github.com/drydock/drydock/internal/synth/installer"
)

// addonsStack is filled in tiers, each of which waits for those before it.
type addonsStack struct {
	*stack
	cluster constructs.Cluster
	// earlier holds the finished tiers.
	earlier []cdktf.ITerraformDependable
	// pools is the parent of the node pools, once there is one.
	pools cdk.Construct
}

func fillAddons(s *stack) (err error) {
	a := &addonsStack{stack: s}
	if a.cluster, err = s.connect(); err != nil {
		return err
	}
	if a.earlier, err = s.gate(a.cluster); err != nil {
		return err
	}
	if err := a.autoMode(); err != nil {
		return err
	}
	if err := a.install(); err != nil {
		return err
	}
	if err := a.efsClass(); err != nil {
		return err
	}
	return a.workloads()
}

func (a *addonsStack) install() error {
	addons := append(slices.Clone(a.AddOns), a.karpenter(), a.loadBalancerWait())
	addons = slices.DeleteFunc(addons, func(x platform.AddOn) bool { return x.Install == nil })
	slices.SortFunc(addons, platform.InstallOrder)
	plain := cdk.NewConstruct(a.scope, new("eks"))
	target := installer.Stack{
		Cluster: a.cluster, VpcID: sync.OnceValue(func() string { return a.readVpc().ID }), Installed: map[string][]cdktf.ITerraformDependable{},
		Profile: a.Profile, Role: a.AssumeRole, Session: a.Target().Session,
	}
	target.Vpc, target.ChartsDir = func() any { return a.readVpc() }, a.places.ChartsDir
	target.HyperPod = a.readHyperPod
	target.Publish = func(name, description, value string) { publish(a.stack, output{name, description}, value) }
	target.VpcCidr = sync.OnceValue(func() string {
		if a.Vpc.Cidr != "" {
			return a.Vpc.Cidr
		}
		return *dataawsvpc.NewDataAwsVpc(a.scope, new("vpc"), &dataawsvpc.DataAwsVpcConfig{Id: new(target.VpcID())}).CidrBlock()
	})
	for i, x := range addons {
		if i == 0 || x.Tier != addons[i-1].Tier {
			target.DependsOn = slices.Clip(a.earlier)
		}
		if target.Scope, target.ID = a.scope, x.ID; x.ID == "" {
			target.Scope, target.ID = plain, x.EksName
		}
		ready, err := x.Install(target)
		if err != nil {
			return err
		}
		target.Installed[target.ID], a.earlier = ready, slices.Concat(a.earlier, ready)
	}
	return nil
}

// loadBalancerWait is there without our controller too, since the control plane has one of its own.
func (a *addonsStack) loadBalancerWait() (wait platform.AddOn) {
	wait.ID, wait.Tier = "load-balancers", addon.LoadBalancerWait
	wait.Install = func(s installer.Stack) ([]cdktf.ITerraformDependable, error) {
		built, err := constructs.NewLoadBalancerWait(s.Scope, s.ID, constructs.LoadBalancerWaitProps{
			Cluster: a.cluster, Credentials: a.Credentials, DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		return []cdktf.ITerraformDependable{built.Resource}, nil
	}
	return wait
}
