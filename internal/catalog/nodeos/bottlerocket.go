package nodeos

import "github.com/drydock/drydock/internal/synth/userdata"

type bottlerocket struct{}

func (bottlerocket) Image(h Hardware, version string) Image {
	// Its standard variant has the Neuron driver.
	amiType, variant := "BOTTLEROCKET_"+h.amiArchitecture(), version
	if h.Accelerator == "nvidia" {
		amiType, variant = amiType+"_NVIDIA", variant+"-nvidia"
	}
	folder := "/aws/service/bottlerocket/aws-k8s-" + variant + "/" + h.Architecture + "/latest/"
	return Image{amiType, folder + "image_id", folder + "image_version"}
}

func (bottlerocket) HasImage(h Hardware) bool { return !h.isNeuronOnArm() }

func (bottlerocket) Boots(string) bool { return true }

func (bottlerocket) UserData(node userdata.Node) (string, *userdata.Problem) {
	return userdata.Bottlerocket(node)
}

func (bottlerocket) Disks() []Disk {
	return []Disk{{Device: "/dev/xvda"}, {Device: "/dev/xvdb", Data: true}}
}

func (bottlerocket) HasNvidiaPlugin() bool { return true }

// DrainsItself is false for want of a shell. Its kubelet shuts pods down gracefully instead.
func (bottlerocket) DrainsItself() bool { return false }
