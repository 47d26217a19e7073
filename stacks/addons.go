package stacks

import (
	"maps"
	"slices"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/config"
	"github.com/drydock/drydock/constructs"
)

// addonsStack is filled in tiers, each of which waits for those before it. A
// destroy runs them backwards, so volumes and load balancers go while their controllers live.
type addonsStack struct {
	*stack
	cluster constructs.Cluster
	// earlier holds the finished tiers, and current the one being filled.
	earlier, current []cdktf.ITerraformDependable

	eksAddons     cdk.Construct
	loadBalancers *constructs.LoadBalancerController
}

// leadingAddons are needed by others: the CSI drivers look for the snapshot
// controller's resource types, and adot for cert-manager's.
var leadingAddons = []string{"cert-manager", "snapshot-controller"}

func fillAddons(s *stack) (err error) {
	s.follow(config.NodesStack, config.HyperPodStack)
	a := &addonsStack{stack: s, eksAddons: cdk.NewConstruct(s.scope, new("eks"))}
	if a.cluster, err = s.connect(); err != nil {
		return err
	}
	if a.earlier, err = s.gate(a.cluster); err != nil {
		return err
	}
	for _, tier := range [][]func() error{
		{a.coredns},
		// Alone, since its webhook rejects every new Service while it is starting.
		{a.loadBalancerController},
		{a.loadBalancerWait},
		{func() error { return a.plainAddons(true) }},
		{func() error { return a.plainAddons(false) }, a.ebsCsi, a.autoscaler, a.devicePlugins},
		{a.istio},
		{a.workloads},
	} {
		for _, add := range tier {
			if err := add(); err != nil {
				return err
			}
		}
		a.earlier, a.current = slices.Concat(a.earlier, a.current), nil
	}
	return nil
}

func (a *addonsStack) coredns() error {
	if !a.HasNodes() || a.Adopted() {
		return nil
	}
	return a.eksAddon(a.scope, "coredns", constructs.EksAddonOptions{AddonOptions: a.Addons.Coredns})
}

func (a *addonsStack) plainAddons(leading bool) error {
	addons := a.Addons.EksAddons()
	for _, name := range slices.Sorted(maps.Keys(addons)) {
		if slices.Contains(leadingAddons, name) != leading {
			continue
		}
		if err := a.eksAddon(a.eksAddons, name, addons[name]); err != nil {
			return err
		}
	}
	return nil
}

func (a *addonsStack) eksAddon(parent cdk.Construct, name string, options constructs.EksAddonOptions) error {
	addon, err := constructs.NewEksAddon(parent, name, constructs.EksAddonProps{EksAddonOptions: options, Cluster: a.cluster, DependsOn: a.earlier})
	if err == nil {
		a.current = append(a.current, addon.Resource)
	}
	return err
}

func (a *addonsStack) ebsCsi() error {
	if a.Addons.EbsCsi == nil {
		return nil
	}
	props := constructs.EbsCsiProps{EbsCsiOptions: *a.Addons.EbsCsi, Cluster: a.cluster, DependsOn: a.earlier}
	if !a.retainsVolumes() {
		props.ReclaimPolicy = "Delete"
	}
	ebs, err := constructs.NewEbsCsi(a.scope, "ebs-csi", props)
	if err == nil {
		a.current = append(a.current, ebs.StorageClass)
	}
	return err
}

func (a *addonsStack) loadBalancerController() (err error) {
	if a.Addons.LoadBalancerController == nil {
		return nil
	}
	props := constructs.LoadBalancerControllerProps{
		LoadBalancerControllerOptions: *a.Addons.LoadBalancerController,
		Cluster:                       a.cluster, VpcID: a.readVpc().ID, NoInternet: a.NoInternet(), DependsOn: a.earlier,
	}
	props.ChartSource = a.Mirrored(props.ChartSource)
	if a.loadBalancers, err = constructs.NewLoadBalancerController(a.scope, "load-balancer-controller", props); err == nil {
		a.current = append(a.current, a.loadBalancers.Resource)
	}
	return err
}

// loadBalancerWait is there without our controller too, since the control plane has one of its own.
func (a *addonsStack) loadBalancerWait() error {
	wait, err := constructs.NewLoadBalancerWait(a.scope, "load-balancers", constructs.LoadBalancerWaitProps{
		Cluster: a.cluster, Credentials: a.Credentials, DependsOn: a.earlier,
	})
	if err == nil {
		a.current = append(a.current, wait.Resource)
	}
	return err
}

func (a *addonsStack) autoscaler() error {
	if a.Addons.ClusterAutoscaler == nil {
		return nil
	}
	props := constructs.ClusterAutoscalerProps{ClusterAutoscalerOptions: *a.Addons.ClusterAutoscaler, Cluster: a.cluster, DependsOn: a.earlier}
	props.ChartSource = a.Mirrored(props.ChartSource)
	autoscaler, err := constructs.NewClusterAutoscaler(a.scope, "cluster-autoscaler", props)
	if err == nil {
		a.current = append(a.current, autoscaler.Resource)
	}
	return err
}

func (a *addonsStack) devicePlugins() error {
	plugins := a.DevicePlugins()
	for _, device := range slices.Sorted(maps.Keys(plugins)) {
		plugin, err := constructs.NewDevicePlugin(a.scope, string(device)+"-device-plugin", constructs.DevicePluginProps{
			DevicePluginOptions: plugins[device], Device: device, Cluster: a.cluster, DependsOn: a.earlier,
		})
		if err != nil {
			return err
		}
		a.current = append(a.current, plugin.Resource)
	}
	return nil
}

func (a *addonsStack) istio() error {
	if a.Addons.Istio == nil {
		return nil
	}
	props := constructs.IstioProps{IstioOptions: *a.Addons.Istio, Cluster: a.cluster, LoadBalancerController: a.loadBalancers, DependsOn: a.earlier}
	props.ChartSource = a.Mirrored(props.ChartSource)
	props.Inject = nil // they get the label as namespaces of the platform
	istio, err := constructs.NewIstio(a.scope, "istio", props)
	if err == nil {
		a.current = append(a.current, istio.Ready...)
	}
	return err
}
