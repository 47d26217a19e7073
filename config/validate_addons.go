package config

import (
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
)

func (p *Platform) checkAddons(faults *fault.List) {
	a := p.Addons
	faults.Nest(fault.At("addons"), a.Validate())
	faults.Nest(fault.At("addons", "coredns"), a.Coredns.Validate())
	if a.EbsCsi != nil {
		faults.Nest(fault.At("addons", "ebsCsi"), a.EbsCsi.Validate())
	}
	for _, name := range sortedKeys(a.Eks) {
		if key := eksAddonKeys[name]; key != "" {
			faults.Add(fault.At("addons", "eks", name), name, "has a section of its own", "write it as addons."+key)
		}
	}
	addons := a.EksAddons()
	for _, name := range sortedKeys(addons) {
		faults.Nest(eksAddonPath(name), addons[name].Validate(name))
	}
	if a.ClusterAutoscaler != nil {
		faults.Nest(fault.At("addons", "clusterAutoscaler"), a.ClusterAutoscaler.Validate())
		if len(p.NodeGroups) > 0 && !slices.ContainsFunc(sortedKeys(p.NodeGroups), func(name string) bool { return p.Autoscaled(p.NodeGroups[name]) }) {
			faults.Warn(fault.At("addons", "clusterAutoscaler"), "", "has no group to scale", "give a group a max above its min")
		}
	}
	if a.LoadBalancerController != nil {
		faults.Nest(fault.At("addons", "loadBalancerController"), a.LoadBalancerController.Validate())
	}
	p.checkIstio(faults)
	p.checkDevicePlugins(faults)
	controllers := a.controllers()
	for _, key := range sortedKeys(controllers) {
		p.checkImagesReachable(faults, fault.At("addons", key), p.Mirrored(controllers[key]), p.HasPrivateNodes())
	}
}

func (p *Platform) checkIstio(faults *fault.List) {
	istio := p.Addons.Istio
	if istio == nil || p.Cluster == nil {
		return
	}
	faults.Nest(fault.At("addons", "istio"), istio.Validate(p.Cluster.Version))
	for i, namespace := range istio.Inject {
		p.checkNamespaceExists(faults, fault.At("addons", "istio", "inject", fault.Index(i)), namespace)
	}
	if existing := p.Network.Existing; existing != nil && istio.Gateway == constructs.PublicGateway && len(existing.PublicSubnets) == 0 {
		faults.Add(fault.At("addons", "istio", "gateway"), string(istio.Gateway), "needs public subnets, and the network lists none", "list them in network.existing.publicSubnets, or use internal")
	}
}

func (p *Platform) checkDevicePlugins(faults *fault.List) {
	installed := p.DevicePlugins()
	for _, device := range []constructs.Device{constructs.NvidiaDevice, constructs.NeuronDevice, constructs.EfaDevice} {
		options, isInstalled := installed[device]
		region := ""
		if isInstalled && options.ImageRegistry == "" {
			region = p.Region // which matters only for pulling the chart's own image
		}
		faults.Nest(fault.At("addons", devicePluginKey(device)), p.Addons.devicePlugin(device).Validate(device, region))
		onPrivateNodes := false
		for _, group := range p.NodeGroups {
			onPrivateNodes = onPrivateNodes || group.Subnets != constructs.PublicSubnets && slices.Contains(group.Devices(), device)
		}
		p.checkImagesReachable(faults, fault.At("addons", devicePluginKey(device)), options.ChartSource, isInstalled && onPrivateNodes)
	}
}

// checkImagesReachable refuses a built-in chart whose pods could never pull their images.
func (p *Platform) checkImagesReachable(faults *fault.List, path fault.Path, source constructs.ChartSource, onPrivateNodes bool) {
	if p.Network.Nat == constructs.NatNone && onPrivateNodes && source.ImageRegistry == "" {
		faults.Add(path, "", "pulls its images from outside the VPC, and with `nat: none` private nodes cannot",
			"copy them to ECR and set imageMirror, or give the network a NAT gateway")
	}
}
