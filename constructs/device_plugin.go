package constructs

import (
	"strings"

	cdk "github.com/aws/constructs-go/constructs/v10"
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/fault"
	"github.com/drydock/drydock/internal/check"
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
	builtInChart
	// label marks the nodes that it runs on, whatever their taints. Nodes that
	// something else manages lack it, so no node gets two plugins.
	label           string
	imageKey, image string
	values          Values
}

var (
	everyTaint    = []Values{{"operator": "Exists"}}
	devicePlugins = map[Device]devicePlugin{
		NvidiaDevice: {
			builtInChart: builtInChart{"nvidia-device-plugin", "kube-system", "https://nvidia.github.io/k8s-device-plugin", "nvidia-device-plugin", "0.20.0"},
			label:        nvidiaPluginLabel, imageKey: "image.repository", image: "nvcr.io/nvidia/k8s-device-plugin",
			// With MOFED it would hand out the devices of the EFA plugin.
			values: Values{"nodeSelector": Values{nvidiaPluginLabel: "true"}, "tolerations": everyTaint, "mofedEnabled": false},
		},
		NeuronDevice: {
			builtInChart: builtInChart{"neuron-device-plugin", "kube-system", "oci://public.ecr.aws/neuron", "neuron-helm-chart", "1.9.0"},
			label:        neuronLabel, imageKey: "devicePlugin.image.repository", image: "public.ecr.aws/neuron/neuron-device-plugin",
			values: Values{"devicePlugin": Values{"nodeSelector": Values{neuronLabel: "true"}, "tolerations": everyTaint}, "npd": Values{"enabled": false}},
		},
		EfaDevice: {
			builtInChart: builtInChart{"aws-efa-k8s-device-plugin", "kube-system", eksChartsRepository, "aws-efa-k8s-device-plugin", "v0.5.30"},
			label:        efaLabel, imageKey: "image.repository", image: "602401143452.dkr.ecr.us-west-2.amazonaws.com/eks/aws-efa-k8s-device-plugin",
			values: Values{"supportedInstanceLabels": Values{"keys": []string{efaLabel}, "values": []string{"true"}}, "tolerations": everyTaint},
		},
	}
)

// DevicePluginOptions are a section such as `addons.nvidiaDevicePlugin` in drydock.yaml.
type DevicePluginOptions struct {
	ChartSource `yaml:",inline"`
	// Values are laid over Drydock's.
	Values Values `yaml:"values"`
}

// Validate reports what is wrong with the options for the device's plugin in the region.
func (o DevicePluginOptions) Validate(device Device, region string) fault.List {
	faults := o.validate()
	o.Values.check(&faults)
	if device == EfaDevice && o.ImageRegistry == "" && (strings.HasPrefix(region, "cn-") || strings.HasPrefix(region, "us-gov-")) {
		faults.Add(fault.At("imageRegistry"), "", "is missing, and the chart's image is in another partition than "+region, "give this region's registry of EKS add-on images, or a mirror")
	}
	return faults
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
	faults := props.Validate(props.Device, props.Cluster.Region)
	plugin, known := devicePlugins[props.Device]
	if !known {
		faults.Add(fault.At("Device"), string(props.Device), "is not a device", check.Choose(string(props.Device), []string{"nvidia", "neuron", "efa"}))
	}
	return build(within(scope, props.Provider, props.DependsOn), id, faults, func(s resourceScope) *DevicePlugin {
		values := plugin.values.with(props.imageValues(plugin.imageKey, plugin.image))
		return &DevicePlugin{Construct: s.scope, Resource: s.install(plugin.builtInChart, props.ChartSource, values, props.Values)}
	})
}
