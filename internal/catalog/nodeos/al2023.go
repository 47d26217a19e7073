package nodeos

import (
	"cmp"
	"strings"

	"github.com/drydock/drydock/internal/synth/userdata"
)

type al2023 struct{}

func (al2023) Image(h Hardware, version string) Image {
	variant := cmp.Or(h.Accelerator, "standard")
	folder := "/aws/service/eks/optimized-ami/" + version + "/amazon-linux-2023/" + h.Architecture + "/" + variant + "/recommended/"
	return Image{"AL2023_" + h.amiArchitecture() + "_" + strings.ToUpper(variant), folder + "image_id", folder + "release_version"}
}

func (al2023) HasImage(h Hardware) bool { return !h.isNeuronOnArm() }

// Boots is false for the first Graviton, which lacks the ARMv8.2 that AL2023 is built for.
func (al2023) Boots(instanceType string) bool { return !strings.HasPrefix(instanceType, "a1.") }

func (al2023) UserData(node userdata.Node) (string, *userdata.Problem) { return userdata.AL2023(node) }

func (al2023) Disks() []Disk { return []Disk{{Device: "/dev/xvda", Data: true}} }

func (al2023) HasNvidiaPlugin() bool { return false }

func (al2023) DrainsItself() bool { return true }
