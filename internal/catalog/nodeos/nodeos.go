// Package nodeos describes the operating systems of EKS nodes, one in each file.
package nodeos

import (
	"maps"
	"slices"

	"github.com/drydock/drydock/internal/synth/userdata"
)

// OS is all that differs between the nodes of two operating systems.
type OS interface {
	// Image returns AWS's image for a Kubernetes version, which may be a token.
	Image(hardware Hardware, version string) Image
	// HasImage reports whether AWS publishes one for the hardware.
	HasImage(hardware Hardware) bool
	// Boots reports whether the system runs on an instance type's processor.
	Boots(instanceType string) bool
	// UserData writes the boot data, or refuses the user's addition to it.
	UserData(node userdata.Node) (string, *userdata.Problem)
	// Disks lists the image's block devices.
	Disks() []Disk
	// HasNvidiaPlugin reports whether the image runs a device plugin of its own. A second one breaks CUDA.
	HasNvidiaPlugin() bool
	// DrainsItself reports whether a self-managed node answers a lifecycle hook once it is drained.
	DrainsItself() bool
}

// Hardware is what chooses an image.
type Hardware struct {
	// Architecture is x86_64 or arm64, and Accelerator nvidia, neuron or empty.
	Architecture, Accelerator string
}

// Image is AWS's image for an OS and some hardware.
type Image struct {
	// AmiType names it to the EKS API.
	AmiType string
	// IDParameter and ReleaseParameter are the public SSM parameters of its current release.
	IDParameter, ReleaseParameter string
}

// Disk is a block device.
type Disk struct {
	Device string
	// Data marks the one that holds images and pods, and takes the group's size. Any other keeps the image's.
	Data bool
}

var byName = map[string]OS{"al2023": al2023{}, "bottlerocket": bottlerocket{}, "windows": Windows{}}

// Names lists the values of the option os.
func Names() []string { return slices.Sorted(maps.Keys(byName)) }

// Named returns an OS. Any unknown name gets the default, so that validation can go on.
func Named(name string) OS {
	if os, known := byName[name]; known {
		return os
	}
	return al2023{}
}

// amiArchitecture spells the architecture as AMI types do.
func (h Hardware) amiArchitecture() string {
	if h.Architecture == "arm64" {
		return "ARM_64"
	}
	return "x86_64"
}

func (h Hardware) isNeuronOnArm() bool { return h == Hardware{"arm64", "neuron"} }
