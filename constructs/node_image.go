package constructs

import (
	"github.com/hashicorp/terraform-cdk-go/cdktf"

	"github.com/drydock/drydock/internal/catalog/nodeos"
)

func (o NodeGroupOptions) os() nodeos.OS {
	if o.OS == Windows {
		return nodeos.Windows{Release: o.WindowsRelease, Full: o.WindowsInstallation == "full"}
	}
	return nodeos.Named(string(o.OS))
}

func (f InstanceFacts) forImage() nodeos.Hardware {
	return nodeos.Hardware{Architecture: string(f.Architecture), Accelerator: string(f.Accelerator)}
}

func (o NodeGroupOptions) image(version string) nodeos.Image {
	return o.os().Image(o.Hardware().forImage(), version)
}

// pinImage reads an image parameter, whose name holds the version, the OS and
// the architecture, and holds its value until one of them or a revision changes.
func (g nodeBuilder) pinImage(parameter string, alsoUntil ...string) cdktf.TerraformResource {
	return g.pinParameter(parameter, append([]string{g.Cluster.ImageRevision, g.ImageRevision}, alsoUntil...)...)
}
