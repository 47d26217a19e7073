package config

import (
	"cmp"
	"maps"
	"slices"

	"github.com/drydock/drydock/constructs"
	"github.com/drydock/drydock/fault"
)

// Addons is the `addons` section. An add-on whose field is a pointer is off unless it is named.
type Addons struct {
	constructs.ClusterAddonOptions `yaml:",inline"`
	// Coredns tunes coredns, which every cluster with nodes has.
	Coredns constructs.AddonOptions `yaml:"coredns"`

	EbsCsi             *constructs.EbsCsiOptions   `yaml:"ebsCsi"`
	EfsCsi             *constructs.EksAddonOptions `yaml:"efsCsi"`
	SnapshotController *constructs.EksAddonOptions `yaml:"snapshotController"`
	CloudWatch         *constructs.EksAddonOptions `yaml:"cloudWatch"`
	MetricsServer      *constructs.EksAddonOptions `yaml:"metricsServer"`
	// Eks holds any other EKS add-on, under EKS's name for it.
	Eks map[string]constructs.EksAddonOptions `yaml:"eks"`

	ClusterAutoscaler      *constructs.ClusterAutoscalerOptions      `yaml:"clusterAutoscaler"`
	LoadBalancerController *constructs.LoadBalancerControllerOptions `yaml:"loadBalancerController"`
	Istio                  *constructs.IstioOptions                  `yaml:"istio"`

	NvidiaDevicePlugin DevicePlugin `yaml:"nvidiaDevicePlugin"`
	NeuronDevicePlugin DevicePlugin `yaml:"neuronDevicePlugin"`
	EfaDevicePlugin    DevicePlugin `yaml:"efaDevicePlugin"`
}

// DevicePlugin tunes a plugin, which is installed when a node group needs it.
type DevicePlugin struct {
	constructs.DevicePluginOptions `yaml:",inline"`
	// Enabled, if false, leaves the plugin to something else, such as an operator. Default: true.
	Enabled *bool `yaml:"enabled"`
}

// EKS's names for add-ons that have a key of their own.
const (
	snapshotControllerName = "snapshot-controller"
	efsDriverName          = "aws-efs-csi-driver"
	cloudWatchName         = "amazon-cloudwatch-observability"
)

// eksAddonKeys maps EKS's names for add-ons to the keys that they have in `addons`.
var eksAddonKeys = map[string]string{
	"vpc-cni": "vpcCni", "kube-proxy": "kubeProxy", "eks-pod-identity-agent": "podIdentityAgent", "coredns": "coredns",
	"aws-ebs-csi-driver": "ebsCsi", efsDriverName: "efsCsi", snapshotControllerName: "snapshotController",
	cloudWatchName: "cloudWatch", "metrics-server": "metricsServer",
}

// EksAddons returns the add-ons that are a plain constructs.EksAddon, by EKS's names for them.
func (a Addons) EksAddons() map[string]constructs.EksAddonOptions {
	addons := map[string]constructs.EksAddonOptions{}
	for name, options := range a.Eks {
		if eksAddonKeys[name] == "" {
			addons[name] = options
		}
	}
	for name, options := range map[string]*constructs.EksAddonOptions{
		efsDriverName: a.EfsCsi, snapshotControllerName: a.SnapshotController, cloudWatchName: a.CloudWatch, "metrics-server": a.MetricsServer,
	} {
		if options != nil {
			addons[name] = *options
		}
	}
	return addons
}

func eksAddonPath(name string) fault.Path {
	if key := eksAddonKeys[name]; key != "" {
		return fault.At("addons", key)
	}
	return fault.At("addons", "eks", name)
}

// Mirrored returns a built-in chart's source with `imageMirror` as its default registry.
func (p *Platform) Mirrored(source constructs.ChartSource) constructs.ChartSource {
	source.ImageRegistry = cmp.Or(source.ImageRegistry, p.ImageMirror)
	return source
}

func (a Addons) devicePlugin(device constructs.Device) DevicePlugin {
	return map[constructs.Device]DevicePlugin{
		constructs.NvidiaDevice: a.NvidiaDevicePlugin, constructs.NeuronDevice: a.NeuronDevicePlugin, constructs.EfaDevice: a.EfaDevicePlugin,
	}[device]
}

func devicePluginKey(device constructs.Device) string { return string(device) + "DevicePlugin" }

// DevicePlugins returns the plugins that the node groups need and that are not
// switched off. With HyperPod there are none: its chart owns them all.
func (p *Platform) DevicePlugins() map[constructs.Device]constructs.DevicePluginOptions {
	plugins := map[constructs.Device]constructs.DevicePluginOptions{}
	if p.HyperPod != nil {
		return plugins
	}
	for _, group := range p.NodeGroups {
		for _, device := range group.Devices() {
			if plugin := p.Addons.devicePlugin(device); *cmp.Or(plugin.Enabled, new(true)) {
				plugin.ChartSource = p.Mirrored(plugin.ChartSource)
				plugins[device] = plugin.DevicePluginOptions
			}
		}
	}
	return plugins
}

// controllers returns the sources of the built-in charts that are switched on by name, by their keys.
func (a Addons) controllers() map[string]constructs.ChartSource {
	sources := map[string]constructs.ChartSource{}
	if a.ClusterAutoscaler != nil {
		sources["clusterAutoscaler"] = a.ClusterAutoscaler.ChartSource
	}
	if a.LoadBalancerController != nil {
		sources["loadBalancerController"] = a.LoadBalancerController.ChartSource
	}
	if a.Istio != nil {
		sources["istio"] = a.Istio.ChartSource
	}
	return sources
}

// optionalAddons lists the add-ons that are switched on by name, by their keys.
func (p *Platform) optionalAddons() []string {
	keys := sortedKeys(p.Addons.controllers())
	for name := range p.Addons.EksAddons() {
		keys = append(keys, cmp.Or(eksAddonKeys[name], name))
	}
	if p.Addons.EbsCsi != nil {
		keys = append(keys, "ebsCsi")
	}
	return keys
}

// addonKeys lists every add-on that the platform has.
func (p *Platform) addonKeys() []string {
	keys := append(p.optionalAddons(), "coredns", "kubeProxy", "podIdentityAgent", "vpcCni")
	for device := range p.DevicePlugins() {
		keys = append(keys, devicePluginKey(device))
	}
	slices.Sort(keys)
	return keys
}

// Endpoints returns `network.endpoints`, and what the add-ons need beside them if nodes have no way out.
func (p *Platform) Endpoints() []string {
	services := slices.Clone(p.Network.Endpoints)
	if p.NoInternet() {
		addons := p.optionalAddons()
		for key, needed := range map[string][]string{
			"loadBalancerController": {"elasticloadbalancing"}, "efsCsi": {"elasticfilesystem"}, "cloudWatch": {"monitoring", "xray"},
		} {
			if slices.Contains(addons, key) {
				services = append(services, needed...)
			}
		}
		if p.HyperPod != nil {
			services = append(services, "monitoring")
		}
		if p.Lustre != nil && p.Lustre.Driver.DynamicProvisioning {
			services = append(services, "fsx")
		}
	}
	slices.Sort(services)
	return slices.Compact(services)
}

// AllNamespaces returns `namespaces`, with the mesh's label on those that
// `addons.istio.inject` names. One resource then owns all of a namespace's labels.
func (p *Platform) AllNamespaces() map[string]constructs.NamespaceOptions {
	namespaces := map[string]constructs.NamespaceOptions{}
	maps.Copy(namespaces, p.Namespaces)
	if istio := p.Addons.Istio; istio != nil {
		for _, name := range istio.Inject {
			options, labels := namespaces[name], istio.NamespaceLabels()
			maps.Copy(labels, options.Labels)
			options.Labels = labels
			namespaces[name] = options
		}
	}
	return namespaces
}
