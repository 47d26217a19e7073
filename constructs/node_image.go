package constructs

import "strings"

// image is AWS's image for a group's OS and hardware.
type image struct {
	// amiType names it to the EKS API.
	amiType string
	// idParameter and releaseParameter are the public SSM parameters of its current release.
	idParameter, releaseParameter string
}

func imageFor(os OS, hardware InstanceFacts, version string) image {
	architecture := "x86_64"
	if hardware.Architecture == Arm64 {
		architecture = "ARM_64"
	}
	if os == Bottlerocket {
		// Its standard variant has the Neuron driver.
		amiType, variant := "BOTTLEROCKET_"+architecture, version
		if hardware.Accelerator == Nvidia {
			amiType, variant = amiType+"_NVIDIA", variant+"-nvidia"
		}
		folder := "/aws/service/bottlerocket/aws-k8s-" + variant + "/" + string(hardware.Architecture) + "/latest/"
		return image{amiType, folder + "image_id", folder + "image_version"}
	}
	variant := "standard"
	if hardware.Accelerator != "" {
		variant = string(hardware.Accelerator)
	}
	folder := "/aws/service/eks/optimized-ami/" + version + "/amazon-linux-2023/" + string(hardware.Architecture) + "/" + variant + "/recommended/"
	return image{"AL2023_" + architecture + "_" + strings.ToUpper(variant), folder + "image_id", folder + "release_version"}
}

func (g nodeBuilder) image() image { return imageFor(g.OS, g.Hardware(), g.Cluster.Version) }

// pinImage reads an image parameter, whose name holds the version, the OS and
// the architecture, and holds its value until one of them or a revision changes.
func (g nodeBuilder) pinImage(parameter string) *string {
	return g.pinParameter(parameter, g.Cluster.ImageRevision, g.ImageRevision)
}
