package main

import "slices"

// instanceType is the part of EC2's InstanceTypeInfo that the table needs.
type instanceType struct {
	ProcessorInfo struct{ SupportedArchitectures []string }
	VCpuInfo      struct{ DefaultVCpus int }
	MemoryInfo    struct{ SizeInMiB int }
	NetworkInfo   struct {
		DefaultNetworkCardIndex   int
		MaximumNetworkCards       int
		MaximumNetworkInterfaces  int
		Ipv4AddressesPerInterface int
		NetworkCards              []struct{ NetworkCardIndex, MaximumNetworkInterfaces int }
		EfaInfo                   struct{ MaximumEfaInterfaces int }
	}
	GpuInfo                  struct{ Gpus []device }
	NeuronInfo               struct{ NeuronDevices []device }
	InferenceAcceleratorInfo struct{ Accelerators []device }
	MediaAcceleratorInfo     struct{ Accelerators []device }
	FpgaInfo                 struct{ Fpgas []device }
}

type device struct {
	Manufacturer string
	Count        int
}

// architecture is empty for types that run none of our images, such as Macs.
func (t instanceType) architecture() string {
	for _, architecture := range []string{"x86_64", "arm64"} {
		if slices.Contains(t.ProcessorInfo.SupportedArchitectures, architecture) {
			return architecture
		}
	}
	return ""
}

func (t instanceType) accelerator() (kind string, count int) {
	kind = "other"
	devices := slices.Concat(t.GpuInfo.Gpus, t.InferenceAcceleratorInfo.Accelerators, t.MediaAcceleratorInfo.Accelerators, t.FpgaInfo.Fpgas)
	switch {
	case len(t.NeuronInfo.NeuronDevices) > 0:
		kind, devices = "neuron", t.NeuronInfo.NeuronDevices
	case len(devices) == 0:
		kind = "none"
	case devices[0].Manufacturer == "NVIDIA":
		kind = "nvidia"
	}
	for _, d := range devices {
		// EC2 counts a fraction of a GPU as 0, but the node sees one device.
		count += max(d.Count, 1)
	}
	return kind, count
}

// maxPods follows the VPC CNI: it uses the default card only, each interface
// keeps one address for itself, and two pods use the host's network.
func (t instanceType) maxPods() int {
	network := t.NetworkInfo
	interfaces := network.MaximumNetworkInterfaces
	for _, card := range network.NetworkCards {
		if card.NetworkCardIndex == network.DefaultNetworkCardIndex {
			interfaces = card.MaximumNetworkInterfaces
		}
	}
	return interfaces*(network.Ipv4AddressesPerInterface-1) + 2
}
