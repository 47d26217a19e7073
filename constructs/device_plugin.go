package constructs

import (
	"slices"
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/catalog/addon"
	"github.com/drydock/drydock/internal/input/check"
	"github.com/drydock/drydock/internal/synth/installer"
)

// Device is hardware that pods can ask for only once its plugin runs.
type Device string

// The devices.
const (
	NvidiaDevice Device = "nvidia"
	NeuronDevice Device = "neuron"
	EfaDevice    Device = "efa"
)

// Devices lists the plugins that the group's nodes need.
func (o NodeGroupOptions) Devices() []Device {
	var devices []Device
	switch accelerator := o.Hardware().Accelerator; {
	case accelerator == Nvidia && !o.os().HasNvidiaPlugin():
		devices = append(devices, NvidiaDevice)
	case accelerator == Neuron:
		devices = append(devices, NeuronDevice)
	}
	if o.Efa {
		devices = append(devices, EfaDevice)
	}
	return devices
}

type devicePlugin struct {
	addon.Descriptor
	// label marks the nodes that it runs on, whatever their taints. Nodes that
	// something else manages lack it, so no node gets two plugins.
	label  string
	values Values
}

var (
	everyTaint    = []Values{{"operator": "Exists"}}
	devicePlugins = map[Device]devicePlugin{
		NvidiaDevice: {
			Descriptor: addon.Descriptor{
				Path: fault.At("addons", "nvidiaDevicePlugin"), ID: "nvidia-device-plugin", Namespace: "kube-system",
				Chart: addon.Chart{
					Repository: "https://nvidia.github.io/k8s-device-plugin", Name: "nvidia-device-plugin", Version: "0.20.0",
					Release: "nvidia-device-plugin",
					Images:  []addon.Image{{Key: "image.repository", Repository: "nvcr.io/nvidia/k8s-device-plugin"}},
				},
			},
			label: nvidiaPluginLabel,
			// With MOFED it would hand out the devices of the EFA plugin.
			values: Values{"nodeSelector": Values{nvidiaPluginLabel: "true"}, "tolerations": everyTaint, "mofedEnabled": false},
		},
		NeuronDevice: {
			Descriptor: addon.Descriptor{
				Path: fault.At("addons", "neuronDevicePlugin"), ID: "neuron-device-plugin", Namespace: "kube-system",
				Chart: addon.Chart{
					Repository: "oci://public.ecr.aws/neuron", Name: "neuron-helm-chart", Version: "1.9.0",
					Release: "neuron-device-plugin",
					Images:  []addon.Image{{Key: "devicePlugin.image.repository", Repository: "public.ecr.aws/neuron/neuron-device-plugin"}},
				},
			},
			label: neuronLabel,
			values: Values{
				"devicePlugin": Values{"nodeSelector": Values{neuronLabel: "true"}, "tolerations": everyTaint}, "npd": Values{"enabled": false},
			},
		},
		EfaDevice: {
			Descriptor: addon.Descriptor{
				Path: fault.At("addons", "efaDevicePlugin"), ID: "efa-device-plugin", Namespace: "kube-system",
				Chart: addon.Chart{
					Repository: eksChartsRepository, Name: "aws-efa-k8s-device-plugin", Version: "v0.5.30",
					Release: "aws-efa-k8s-device-plugin",
					Images: []addon.Image{
						{Key: "image.repository", Repository: "602401143452.dkr.ecr.us-west-2.amazonaws.com/eks/aws-efa-k8s-device-plugin"},
					},
				},
			},
			label:  efaLabel,
			values: Values{"supportedInstanceLabels": Values{"keys": []string{efaLabel}, "values": []string{"true"}}, "tolerations": everyTaint},
		},
	}
)

func init() {
	for device, plugin := range devicePlugins {
		installer.Register(plugin.Descriptor, device.resolvePlugin)
	}
}

// DevicePluginOptions are a section such as `addons.nvidiaDevicePlugin` in drydock.yaml.
type DevicePluginOptions struct {
	ChartSource `yaml:",inline"`
	// Values are Helm values, merged over those that Drydock sets.
	Values Values `yaml:"values"`
}

func (o DevicePluginOptions) validateFor(device Device, region string) fault.List {
	faults := o.validate()
	o.Values.check(&faults)
	if device == EfaDevice && o.ImageRegistry == "" && (strings.HasPrefix(region, "cn-") || strings.HasPrefix(region, "us-gov-")) {
		faults.Add(fault.At("imageRegistry"), "", "is missing, and the chart's image is in another partition than "+region,
			"give this region's registry of EKS add-on images, or a mirror")
	}
	return faults
}

func (device Device) resolvePlugin(o DevicePluginOptions, d addon.Descriptor, p installer.Platform) installer.AddOn {
	needed, region := slices.Contains(p.Devices, string(device)), ""
	if needed && p.ImageMirror == "" {
		region = p.Region // which matters only for pulling the chart's own image
	}
	p.HasPrivateNodes = slices.Contains(p.PrivateDevices, string(device))
	a := o.resolveChart(d, p, o.validateFor(device, region))
	a.Unneeded = !needed
	a.Install = installWith(func(s installer.Stack, cluster Cluster) (dependable, error) {
		built, err := NewDevicePlugin(s.Scope, s.ID, DevicePluginProps{
			DevicePluginOptions: o, Device: device, Cluster: cluster, DependsOn: s.DependsOn,
		})
		if err != nil {
			return nil, err
		}
		return built.Resource, nil
	})
	return a
}

// DevicePluginProps configure a DevicePlugin.
type DevicePluginProps struct {
	DevicePluginOptions
	// Device is one of a node group's Devices. Required.
	Device  Device
	Cluster Cluster

	// Provider is a Helm provider.
	Provider  cdktf.TerraformProvider
	DependsOn []cdktf.ITerraformDependable
}

// DevicePlugin offers one kind of device to pods, on the ManagedNodes and
// SelfManagedNodes that have it. A cluster needs one for each kind.
type DevicePlugin struct {
	Construct cdk.Construct
	// Resource is the helm_release.
	Resource cdktf.TerraformResource
}

// NewDevicePlugin creates the plugin's release.
func NewDevicePlugin(scope cdk.Construct, id string, props DevicePluginProps) (*DevicePlugin, error) {
	faults := props.validateFor(props.Device, props.Cluster.Region)
	plugin, known := devicePlugins[props.Device]
	if !known {
		faults.Add(fault.At("Device"), string(props.Device), "is not a device", check.Choose(string(props.Device), []string{"nvidia", "neuron", "efa"}))
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *DevicePlugin {
		release := s.install(plugin.Chart, plugin.Namespace, props.ChartSource, plugin.values, props.Values)
		return &DevicePlugin{Construct: s.scope, Resource: release}
	})
}
