package nodeos

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/drydock/drydock/internal/synth/userdata"
)

// Windows is one of AWS's images of Windows Server. The zero value is 2022 Core.
type Windows struct {
	Release int
	Full    bool
}

// Image implements OS. No parameter holds the release alone: ReleaseParameter is a JSON object with the key release_version.
func (w Windows) Image(_ Hardware, version string) Image {
	release, installation := cmp.Or(w.Release, 2022), "Core"
	if w.Full {
		installation = "Full"
	}
	parameter := fmt.Sprintf("/aws/service/ami-windows-latest/Windows_Server-%d-English-%s-EKS_Optimized-%s", release, installation, version)
	return Image{fmt.Sprintf("WINDOWS_%s_%d_x86_64", strings.ToUpper(installation), release), parameter + "/image_id", parameter}
}

// HasImage implements OS.
func (Windows) HasImage(h Hardware) bool { return h.Architecture != "arm64" && h.Accelerator == "" }

// Boots implements OS.
func (Windows) Boots(string) bool { return true }

// UserData implements OS.
func (Windows) UserData(node userdata.Node) (string, *userdata.Problem) {
	return userdata.Windows(node)
}

// Disks implements OS.
func (Windows) Disks() []Disk { return []Disk{{Device: "/dev/sda1", Data: true}} }

// HasNvidiaPlugin implements OS.
func (Windows) HasNvidiaPlugin() bool { return false }

// DrainsItself implements OS.
func (Windows) DrainsItself() bool { return false }
